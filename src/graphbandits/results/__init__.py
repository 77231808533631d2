"""Stored results: run files, manifests, summaries and tables. docs/outputs.md has the formats."""
