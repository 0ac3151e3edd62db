"""The compiled chess search. `docs/chess-engine.md` is the guide to these files."""
