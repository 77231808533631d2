"""The built-in algorithms. Every `@algorithm` in a file of this folder is found by its name."""
