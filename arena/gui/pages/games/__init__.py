"""The Games page, and the ways by which games enter and leave the window."""
