"""The window's pages, a folder for each."""
