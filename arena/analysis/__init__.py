"""The analysis of one position."""
