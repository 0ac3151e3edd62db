"""Tasks, and the worker processes that run them for the window or for a coordinator."""
