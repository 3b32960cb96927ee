import threading
from datetime import timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from crosshoc_site import schedule
from crosshoc_site.foundation.background import scheduler
from crosshoc_site.foundation.background.jobs import Job, Pool
from crosshoc_site.foundation.background.models import JobRun
from tests.processes import eventually

JOBS = "/admin/background/jobrun/"


@pytest.fixture(autouse=True)
def _nothing_unsaved(monkeypatch):
    monkeypatch.setattr(scheduler, "_outcomes", {})
    # It would close the connection that holds the test's transaction.
    monkeypatch.setattr(scheduler, "close_old_connections", lambda: None)


def test_a_job_that_hangs_delays_no_other_and_is_not_started_twice():
    release, hung, quick = threading.Event(), [], []
    jobs = [
        Job("Hang", lambda: hung.append(1) or release.wait(), 0.001),
        Job("Hurry", lambda: quick.append(1), 0.001),
    ]
    with scheduler.Scheduler([Pool(3, jobs)]):
        eventually(lambda: hung and len(quick) > 20)
        started = len(hung)
        release.set()
    assert started == 1


@pytest.mark.parametrize(("needed_in", "rest"), [(2.5, 2.5), (90, 60), (-3, 0.1), (None, 60)])
def test_a_job_rests_until_it_is_needed_but_no_longer_than_its_interval(clock, needed_in, rest):
    needed_at = needed_in and timezone.now() + timedelta(seconds=needed_in)
    assert scheduler.run(Job("Knowing", lambda: needed_at, 60)) == rest


def test_a_job_that_is_hurried_runs_now_or_again_as_soon_as_it_ends():
    release, runs = threading.Semaphore(0), []

    def work():
        runs.append(1)
        release.acquire()

    with scheduler.Scheduler([Pool(2, [Job("Hourly", work, 3600)])]):
        eventually(lambda: runs)
        scheduler.hurry(work)
        release.release(3)
        eventually(lambda: len(runs) == 2)
        scheduler.hurry(work)
        eventually(lambda: len(runs) == 3)


def test_staff_see_a_failure_until_the_job_succeeds_and_its_reason_afterwards(admin_client):
    errors = [ValueError("No route to postgres://shop:hunter2@db")]

    def flaky():
        if errors:
            raise errors.pop()

    for rest, failing in [(scheduler.REST_AFTER_FAILURE_SECONDS, 1), (0.5, 0)]:
        assert scheduler.run(Job("Flaky", flaky, 0.5)) == rest
        scheduler.save_outcomes()
        assertContains(admin_client.get("/admin/"), "<b>1</b>Failing jobs", count=failing)
        assertContains(admin_client.get(JOBS), "<b>Failing</b>", count=failing)
    page = admin_client.get(f"{JOBS}Flaky/change/")
    assertContains(page, "ValueError: No route")
    assertNotContains(page, "hunter2")


@pytest.mark.both_databases
def test_every_job_is_listed_under_its_own_name_and_a_former_one_goes(
    db, clock, settings, tmp_path
):
    # The heartbeat that a job leaves there would tell later tests that a server is running.
    settings.DATA_DIR = tmp_path
    scheduler.run(Job("Former", dict, 60))
    scheduler.save_outcomes()
    clock.shift(timedelta(days=2))
    jobs = [job for pool in schedule.SCHEDULE for job in pool.jobs]
    for job in jobs:
        scheduler.run(job)
    scheduler.save_outcomes()
    listed = JobRun.objects.filter(is_failing=False).values_list("name", flat=True)
    assert sorted(listed) == sorted(job.name for job in jobs)
