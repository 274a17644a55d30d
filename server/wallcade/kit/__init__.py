"""Everything that a game may use."""
