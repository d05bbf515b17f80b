"""Turns what a person types into an answer for the referee."""
