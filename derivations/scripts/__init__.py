"""`Derivation` and its lines."""
