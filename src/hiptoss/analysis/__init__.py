"""This package analyses a fight through the interface of the machine, and knows none of its rules."""
