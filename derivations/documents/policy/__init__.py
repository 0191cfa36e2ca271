"""From the search on a step to its verdict."""
