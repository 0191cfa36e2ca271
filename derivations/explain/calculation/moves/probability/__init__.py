"""Moves on expectations and laws."""
