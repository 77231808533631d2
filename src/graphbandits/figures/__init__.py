"""The figures, drawn by seaborn from tidy DataFrames. docs/figures.md shows how to make another.

Each kind of figure has a file with two functions: one makes a DataFrame for each panel, and one
draws such a frame into the axes `ax`. `pages.py` puts the panels together.
"""
