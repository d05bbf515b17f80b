"""This package works out exact chances and best play for a whole fight."""
