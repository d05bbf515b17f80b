"""Exact chances and best play for a whole fight."""
