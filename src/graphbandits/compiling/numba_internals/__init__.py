"""Every use of the parts of Numba that are not public. `pyproject.toml` caps its version for them.

tests/test_numba_internals.py fails if Numba changes under them, and docs/architecture.md says what
each one buys.
"""
