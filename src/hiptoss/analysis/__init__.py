"""This package analyzes a fight through the interface of the machine, and knows none of its rules."""
