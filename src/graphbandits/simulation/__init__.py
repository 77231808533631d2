"""Plays algorithms on instances: one run, the seeds of a cell, and the trial of a user's code."""
