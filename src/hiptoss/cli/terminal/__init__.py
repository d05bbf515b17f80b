"""Plays a fight at a terminal. The log scrolls, and the fighters and the menu are redrawn below it."""
