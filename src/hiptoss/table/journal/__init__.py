"""The journal, which is the file that a fight is saved in."""
