"""From files to displays, steps and the facts in scope."""
