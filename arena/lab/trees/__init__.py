"""Trees to look at: what a search or a backtracking lesson did, step by step."""
