"""Events: their entrants, schedules, running, standings and exports."""
