import pytest

from derivations import verify
from derivations.runner import calculations, workers
from derivations.runner.calculations import Calculations


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE_DIR", str(tmp_path))


def test_workers_and_the_cache_give_what_a_result_gives(monkeypatch):
    results = [verify(claim) for claim in ("(a + b)^2 = a^2 + 2ab + b^2", "a (b + 1) = a b + a", "a = a + 1")]
    decisions, expected = [it.decision for it in results], [it.calculation for it in results]
    assert list(map(bool, expected)) == [True, True, False]
    assert list(map(Calculations(decisions, jobs=1).of, decisions)) == expected
    monkeypatch.setattr(workers, "run_tasks", lambda tasks, *_: [pytest.fail("not cached") for _ in tasks])
    assert list(map(Calculations(decisions).of, decisions)) == expected


def broken(decision, **_):
    raise ZeroDivisionError


def test_a_calculation_that_fails_is_missing_and_is_tried_again(monkeypatch):
    decision = verify("a + a = 2a").decision
    with monkeypatch.context() as patch:
        patch.setattr(calculations, "_task", broken)
        assert Calculations([decision], jobs=1).of(decision) is None
    assert Calculations([decision], jobs=1).of(decision)
