"""This package estimates how a fight goes by Monte Carlo simulation."""
