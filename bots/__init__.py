"""The bots, and the command that runs them."""
