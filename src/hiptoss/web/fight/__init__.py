"""This package runs one fight on the web, for its game master, its seats and its shared screen."""
