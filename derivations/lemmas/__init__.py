"""Proved claims as premises of other claims.

`matching` guesses where a lemma may help. The rest is trusted: `instances` puts the values in, `hypotheses`
has the kernel prove what the lemma needs there, and `using` hands it the instances that pass.
"""
