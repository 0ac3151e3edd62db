"""One board view, and a painter for each game: the module named after the game, with a class `Painter`."""
