"""Odds, exact chances, simulation and advice. Nothing here knows a rule: it walks the machine."""
