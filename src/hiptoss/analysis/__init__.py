"""Odds and tactics. Nothing here knows a rule: it all comes from walking the machine."""
