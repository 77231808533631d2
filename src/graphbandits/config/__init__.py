"""From a config file to a checked grid of cells. config/README.md lists the keys."""
