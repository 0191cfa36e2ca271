"""Powers, roots, absolute values, exponentials and logarithms."""
