"""One fight on the web: its room, its views and its routes."""
