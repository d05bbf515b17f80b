"""The web table shows and asks; every rule and figure comes from `table`."""
