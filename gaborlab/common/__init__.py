"""What every other part may use: refusals, random numbers, arrays and the machine's limits."""
