"""Monte Carlo simulation of whole fights."""
