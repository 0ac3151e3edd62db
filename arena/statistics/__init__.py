"""Statistics on counts of results. They know nothing of games or events."""
