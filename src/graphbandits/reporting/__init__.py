"""What is written for readers, from the stored results alone: tables, claims and notebooks."""
