"""Users' Python bots: finding them in submissions, and hosting them in a process."""
