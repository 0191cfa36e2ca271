"""Finding points that satisfy the premises."""
