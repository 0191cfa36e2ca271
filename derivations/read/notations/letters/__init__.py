"""A letter with its scripts."""
