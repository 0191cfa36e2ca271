"""Signals: impulses and convolution."""
