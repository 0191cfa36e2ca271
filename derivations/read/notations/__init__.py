"""One file for each family of notation. Each registers what it reads."""
