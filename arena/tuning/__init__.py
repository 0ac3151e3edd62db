"""Fitting and testing the weights of evaluations."""
