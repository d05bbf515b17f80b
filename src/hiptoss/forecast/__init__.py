"""This package says how a whole fight will go: exactly, or by playing it many times."""

from hiptoss.forecast.own_tactics import Situation
from hiptoss.forecast.query import simulate, solve
from hiptoss.forecast.rating import Rating, rate
from hiptoss.forecast.simulation import Simulation
from hiptoss.forecast.solution import Solution

__all__ = ["Rating", "Simulation", "Situation", "Solution", "rate", "simulate", "solve"]
