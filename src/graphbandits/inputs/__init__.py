"""Reads users' data files into arrays. config/README.md says what is accepted."""
