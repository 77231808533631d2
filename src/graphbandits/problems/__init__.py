"""What is simulated: problems, the instances that they give, and the cells of the grid.

Each kind of graph, distribution and reward model is one class in `graphs/`, `means/` or `rewards/`.
Other code asks it for a property, and never compares its name.
"""
