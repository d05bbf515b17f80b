"""Works out odds, hints and the program's own play, for a fight as it stands."""
