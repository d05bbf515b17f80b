"""Dice, exact distributions, the interface of a rules machine, and named errors."""
