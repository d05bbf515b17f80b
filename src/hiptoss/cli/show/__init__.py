"""What there is to see: the log, the fighters, the menus and the odds."""
