"""Other people's stat blocks and rosters in, fighters out."""
