"""The tactic `smart` plays any fight, by a shallow expectimax with an evaluation of strength."""
