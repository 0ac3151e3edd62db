"""The compiled builder and verifier, which know no game."""
