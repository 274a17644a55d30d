import gc
import sys
import weakref

import pytest

from wallcade.runner.memory import COLLECT_EVERY_TICKS, CROWD, CROWDED_THRESHOLD, GarbagePolicy


class Knot:
    def __init__(self):
        self.itself = self


@pytest.fixture
def crowded():
    usual, policy = gc.get_threshold(), GarbagePolicy()
    policy.suit(CROWD)
    yield policy
    policy.suit(0)
    assert gc.get_threshold() == usual


def tend(policy, times=1):
    for _ in range(COLLECT_EVERY_TICKS * times):
        policy.tick()


def test_in_a_crowd_old_garbage_waits_until_memory_has_doubled(crowded, monkeypatch):
    knot = Knot()
    tend(crowded)
    watched, knot = weakref.ref(knot), None
    tend(crowded, CROWDED_THRESHOLD + 1)
    assert watched() is not None
    assert gc.get_threshold()[2] > gc.get_count()[2]
    tripled = 3 * sys.getallocatedblocks()
    monkeypatch.setattr(sys, "getallocatedblocks", lambda: tripled)
    tend(crowded)
    assert watched() is None
