"""One game: the referee, its clocks, and the worker processes in which it runs."""
