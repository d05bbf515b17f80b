"""Runs a fight in progress: it reads answers, applies overrides, undoes, and keeps the journal."""
