"""A journal is the file that a fight is saved in."""
