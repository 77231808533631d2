"""Small tools that every step uses, and that know nothing about bandits."""
