"""Games outside any event: how they start, how draws are agreed, and how they are kept."""
