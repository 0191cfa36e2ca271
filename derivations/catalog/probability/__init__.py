"""Derivations about named laws."""
