"""Events: their settings, schedules, running, storage, standings and exports."""
