"""A fight in progress: answers, undo, the journal, and what there is to show."""
