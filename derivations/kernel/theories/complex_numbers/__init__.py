"""Complex numbers, which are restated as pairs of real ones before the core sees them.

No complex term has a normal form, so none can reach a law of the reals.
"""
