"""Setting up a position: a widget, and a dialog around it."""
