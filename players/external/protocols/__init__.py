"""Outside engines, and the protocols that they speak."""
