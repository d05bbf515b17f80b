"""A report shows a study's result to people: a sentence, plots, the table, and how it was worked out."""
