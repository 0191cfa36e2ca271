"""The cases of a test: inputs that satisfy the premises, with what the formula says at each."""
