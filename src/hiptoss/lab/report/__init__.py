"""A study's result for people to read: a sentence, plots, the table, and how it was worked out."""

from hiptoss.lab.report.document import html, plot
from hiptoss.lab.report.outline import Report, outline

__all__ = ["Report", "html", "outline", "plot"]
