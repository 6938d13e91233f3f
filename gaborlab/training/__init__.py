"""From a method and its data to an analysed run."""
