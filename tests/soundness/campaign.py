"""Hold the kernel against brute force on random claims: `python -m tests.soundness.campaign --help`."""

import argparse
import sys
import time
import traceback
from collections import Counter

from derivations.decision import Verdict
from derivations.evaluate import Effort, examine
from derivations.proving import prove

from .generator import generate
from .referee import as_reported, by_products, is_refuted, kernel_proof, written

WORK = 2_500
"""Most proofs need far less, and the search for a proof of a false claim uses all that it gets."""


def _faults_of_a_proof(claim, record, tally):
    reported = as_reported(claim, record)
    evidence = examine(reported, Effort.SEARCH)
    tally["proved"] += 1
    tally["proofs evaluated"] += bool(evidence.agreed)
    if evidence.counterexample:
        yield ("false proof" if is_refuted(claim) else "unreported premise"), claim
    elif not evidence.has_model:
        tally["proofs without a model"] += 1
        if (
            prove(reported, work=WORK).verdict is Verdict.PROVED
            and not examine(reported, Effort.CONFIRM).has_model
        ):
            yield "proved without a model", claim


def faults(seed, tally):
    """Each fault that the claim of this seed brings out, as its kind and the claim that shows it."""
    if (drawn := generate(seed)) is None:
        tally["draws not read"] += 1
        return
    family, claim, style = drawn
    tally.update(["claims", f"claims on {family}"])
    if record := kernel_proof(claim, WORK):
        tally.update([f"proved on {family}", *(f"by {name}" for name in record.names)])
        yield from _faults_of_a_proof(claim, record, tally)
        return
    tally["not proved, and seen to be false"] += examine(claim, Effort.CONFIRM).disagreed
    for assertion in by_products(claim, style, WORK):
        evidence = examine(assertion, Effort.CONFIRM)
        tally["normal forms, domains and signs evaluated"] += bool(evidence.agreed)
        if evidence.counterexample:
            yield f"false normal form, domain or sign in {style}", assertion


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1000, help="the first seed")
    parser.add_argument("--count", type=int, default=5000, help="the number of seeds")
    arguments, tally = parser.parse_args(), Counter()
    for seed in range(arguments.first, arguments.first + arguments.count):
        start = time.process_time()
        try:
            found = [f"{kind}: {written(claim)}" for kind, claim in faults(seed, tally)]
        except Exception:
            found = [f"crash: {traceback.format_exc(limit=-3)}"]
        tally["faults"] += len(found)
        if (seconds := time.process_time() - start) > 5:
            found.append(f"took {seconds:.0f} s")
        for line in found:
            print(f"seed {seed}: {line}", flush=True)
    applied = [name for name in tally if name.startswith("by ")]
    for name in sorted(tally.keys() - applied):
        print(f"{tally[name]:8} {name}")
    print(f"{len(applied):8} different rules and rewrites in the proofs")
    return bool(tally["faults"])


if __name__ == "__main__":
    sys.exit(main())
