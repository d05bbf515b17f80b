"""One module a command. Each imports the engine only when it runs, so that the others start fast."""
