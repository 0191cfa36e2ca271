"""Collect derivations and documents as pytest tests."""
