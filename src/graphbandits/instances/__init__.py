"""Bandit instances: the means of the arms and the graph between them."""
