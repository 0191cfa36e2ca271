"""What to tell a reader about a line that no move explains."""
