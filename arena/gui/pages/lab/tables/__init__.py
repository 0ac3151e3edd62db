"""The Lab's tab for endgame tables."""
