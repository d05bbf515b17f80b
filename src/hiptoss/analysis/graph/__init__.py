"""This package finds every position that a fight can reach, as a graph, and turns that into arrays."""
