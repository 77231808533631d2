"""Compiling with Numba: the decorators, the cache on disk, and users' functions."""
