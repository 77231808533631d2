"""The run files of a results folder: which are current, and the jobs that make the others."""
