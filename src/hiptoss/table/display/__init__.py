"""Works out what there is to show of a fight, and who may see it. Every screen starts from here."""
