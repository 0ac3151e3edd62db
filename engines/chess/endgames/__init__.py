"""The chess endgames that retrograde analysis solves: a king and one or two men against a lone king."""
