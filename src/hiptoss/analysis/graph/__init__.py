"""Every position that a fight can reach, as a graph, and that graph as arrays for the kernels."""
