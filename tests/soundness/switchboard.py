"""The switches that `plant.py` builds into its copy of the kernel, and the pytest plugin that throws them."""

import json
import os
import signal
from collections import Counter
from pathlib import Path

from _pytest.runner import runtestprotocol

from derivations.errors import IllegalRuleError

_SECONDS = 120
_thrown, _affected = set(), set()


def answer(number, honest, planted):
    if bool(honest) is not planted:
        _affected.add(number)
    return planted if number in _thrown else honest


def waived(number, check, *arguments):
    try:
        check(*arguments)
    except IllegalRuleError:
        _affected.add(number)
        if number not in _thrown:
            raise


def _passes(item):
    return not any(report.failed for report in runtestprotocol(item, log=False))


def _is_caught(number, items):
    if not (child := os.fork()):
        _thrown.add(number)
        signal.signal(signal.SIGPROF, lambda *_: os._exit(0))  # running out of time does not count
        signal.setitimer(signal.ITIMER_PROF, _SECONDS)
        os._exit(not all(map(_passes, items)))
    return bool(os.waitpid(child, 0)[1])


def pytest_runtestloop(session):
    reach, tally = {}, Counter()
    for item in sorted(session.items, key=lambda item: "random_claims" in item.nodeid):  # the slow ones last
        _affected.clear()
        item.repr_failure = lambda *_, **__: ""
        if _passes(item):
            reach[item] = set(_affected)
        else:
            print("left out, since it fails without a fault:", item.nodeid)
    for number, fault in json.loads(Path("faults.json").read_text(encoding="utf-8")).items():
        items = [item for item, affected in reach.items() if int(number) in affected]
        outcome = "caught" if _is_caught(int(number), items) else "survived" if items else "not reached"
        tally[outcome] += 1
        if outcome != "caught":
            print(f"{outcome}: {fault}", flush=True)
    print(f"{tally.total()} faults planted:", ", ".join(f"{count} {name}" for name, count in tally.items()))
    return True
