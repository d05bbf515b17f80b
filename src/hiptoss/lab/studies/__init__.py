"""Each module plans one kind of study. `hiptoss.lab` offers their functions."""
