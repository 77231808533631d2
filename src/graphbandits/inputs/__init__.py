"""Reads users' data files into arrays. docs/data-files.md says what is accepted.

A table is read unasked only if it has a plain shape. Any other gets a question (`Rows.ask`), which
shows its first rows and the keys of the config that would settle it.
"""
