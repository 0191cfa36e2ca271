"""Trying a claim at many points, and showing the simplest at which it fails."""
