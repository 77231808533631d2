"""Stored results: how they are written and read. docs/outputs.md has the formats."""
