"""Each command imports the engine only when it runs, so that the others start fast."""
