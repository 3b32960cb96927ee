import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.background import right_of_way
from tests.processes import eventually


@pytest.mark.parametrize(
    ("patience", "order"), [(60, ["urgent", "other"]), (0.01, ["other", "urgent"])]
)
def test_a_query_waits_for_urgent_work_but_not_for_ever(db, monkeypatch, patience, order):
    monkeypatch.setattr(right_of_way, "LONGEST_PAUSE_SECONDS", patience)
    way, done, begun = right_of_way.RightOfWay(), [], threading.Event()

    def urgent_work():
        with way.taking():
            begun.set()
            # Until the other is waiting for this one, or has given up.
            eventually(lambda: done or (patience == 60 and way._road._waiters))
            done.append("urgent")

    with ThreadPoolExecutor(1) as thread:
        urgent = thread.submit(urgent_work)
        begun.wait()
        with way.giving():
            User.objects.exists()
        done.append("other")
        urgent.result()
    assert done == order


def test_urgent_work_without_end_leaves_the_others_half_of_their_time(db, monkeypatch):
    way, pauses, work = right_of_way.RightOfWay(), [], []
    clock = SimpleNamespace(monotonic=lambda: sum(pauses) + sum(work))
    monkeypatch.setattr(right_of_way, "time", clock)
    monkeypatch.setattr(way._road, "wait_for", lambda _, seconds: pauses.append(seconds))
    with way.taking(), way.giving():
        for seconds in (0, 0.01, 0.02, 9):
            work.append(seconds)
            User.objects.exists()
    assert pauses == pytest.approx([0.05, 0.01, 0.02, 0.05])
