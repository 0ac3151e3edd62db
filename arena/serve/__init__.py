"""Offers one of our players to other programs, over an engine protocol on standard input and output."""
