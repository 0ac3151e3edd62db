"""Every game that the user has: played, analysed, imported or of a tournament."""
