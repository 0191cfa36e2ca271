"""Complex numbers. Their values live in closures of their own, and meet the real ones only as a part, a
modulus or a relation. A complex term anywhere else leaves the claim without a model.
"""
