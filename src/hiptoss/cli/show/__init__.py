"""Prints the log, the fighters, the menus and the odds."""
