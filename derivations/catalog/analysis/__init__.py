"""Worked derivations with limits and differential equations."""
