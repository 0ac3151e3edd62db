"""Evaluations: terms, their weights, and the terms that users write."""
