"""Verdicts on the papers' claims, computed from whatever the config ran."""
