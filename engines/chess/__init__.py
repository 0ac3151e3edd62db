"""Chess, with python-chess as the rules."""
