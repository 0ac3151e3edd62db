"""A game's tree of moves with its notes, and the file formats that all games share."""
