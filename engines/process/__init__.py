"""Child processes for every layer above: their start, their pipes and their end."""
