"""Findings kept by step, so that an edit costs only the steps that it bears on.

`check_step` is pure, so its finding stands for as long as all that it read of its context is the same.

    steps       the memo: finds an earlier finding whose reads still give the same, or else records one
    reads       a context that notes what is read of it, and the same reads made again
    questions   the same for the reader
    trail       one digest of all that was read, which does not depend on where on the page it stands
    relocation  an earlier finding with the line numbers of today

None of them knows what the fields of a context mean, so a new one needs no change here.
"""
