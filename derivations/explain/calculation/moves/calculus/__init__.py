"""Moves on derivatives and integrals."""
