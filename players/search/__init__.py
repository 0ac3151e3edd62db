"""What players think with: a move's limits and context, deepening and the management of time."""
