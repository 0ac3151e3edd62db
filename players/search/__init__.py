"""What the searching players share: limits, deepening and the management of time."""
