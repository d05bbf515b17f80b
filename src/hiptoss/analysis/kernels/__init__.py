"""Loops compiled by Numba. They see only arrays, and hold no rule."""
