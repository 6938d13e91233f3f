"""Each feature beside its fastest rival and the hardware floor."""
