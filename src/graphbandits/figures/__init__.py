"""Figures, drawn from the stored results alone."""
