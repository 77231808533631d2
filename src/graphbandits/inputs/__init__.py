"""Reads users' data files into arrays. docs/data-files.md says what is accepted.

Libraries parse the files. The code here checks that a file has one plausible reading, and
otherwise says which key of the config would settle it.
"""
