"""Processes that work for the window or for a coordinator, and the pipes to them."""
