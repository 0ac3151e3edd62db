"""A built-in search with a user's terms, which plays in a child process."""
