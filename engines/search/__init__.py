"""What a game's search offers to AlphaBeta, and the machinery that compiles it."""
