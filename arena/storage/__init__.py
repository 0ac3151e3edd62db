"""All that Arena keeps: the database, which only this package speaks to, and the files in the user's folder."""
