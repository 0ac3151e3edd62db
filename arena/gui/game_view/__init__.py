"""One game on screen, whether it is played, watched or replayed."""
