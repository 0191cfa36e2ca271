"""Known and unknown functions, and what they are applied to."""
