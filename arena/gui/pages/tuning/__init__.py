"""The Tuning page: edit an evaluation, see what it does, fit it, and prove it."""
