"""The owner's side: signing in, commands, the stream of state, health and metrics."""
