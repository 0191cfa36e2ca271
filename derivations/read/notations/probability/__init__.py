"""Moments, independence and laws."""
