"""The web table. It shows and asks; every rule and figure comes from `table`."""
