"""Games from files and pasted text: reading them, and importing them into the database."""
