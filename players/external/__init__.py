"""Players that run in child processes: users' Python bots and outside engines."""
