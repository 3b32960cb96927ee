"""Sites for tests. What is slow to make is made once a run, and each site gets a copy."""

import os
import re
import shutil
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from django.core.files import locks

from tests import WEDNESDAY_NOON, databases, processes

TEMPLATES = Path(tempfile.gettempdir(), databases.RUN)


def clock_at(moment):
    """The environment of a site whose clock shows this moment now, and runs on from there."""
    return {"TEST_CLOCK_AHEAD": str(moment.timestamp() - time.time())}


# No run meets a midnight, a new year's prices or a date that has passed.
CLOCK_AHEAD = float(os.environ.setdefault(*clock_at(WEDNESDAY_NOON).popitem()))


class Site(processes.Site):
    def __init__(self, folder, environment):
        super().__init__(folder, {"DJANGO_SETTINGS_MODULE": "tests.site_settings"} | environment)

    def start(self, *flags, port=None):
        share_static_files(self)
        return super().start(*flags, port=port)


def share_static_files(site):
    if not (static := site.data / "static").exists():
        site.data.mkdir(exist_ok=True)
        static.symlink_to(made_once(_static_files) / "data/static")


def made_once(fill):
    """Return the folder of a site that `fill` has been given. Other workers wait for the first."""
    folder, name = TEMPLATES / fill.__name__, fill.__name__
    start_from = migrated if fill is demo else None
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as turn:
        locks.lock(turn, locks.LOCK_EX)
        if not (folder / "made").exists():
            fill(Site(folder, databases.create(name, _copy_data(start_from, folder))))
            (folder / "made").touch()
    return folder


def _copy_data(template, folder):
    """Return the name of the database to copy as well."""
    if not template:
        return None
    passing = shutil.ignore_patterns("heartbeat", "static")
    shutil.copytree(made_once(template) / "data", folder / "data", ignore=passing)
    return template.__name__


def _static_files(site):
    collecting = "from crosshoc_site.server.static_files import collect_if_changed as c; c()"
    site.python(collecting).check_returncode()


def migrated(site):
    """Also the test that a command which writes gives an empty site its tables."""
    site.run("clearsessions").check_returncode()


def demo(site):
    with site.serve("--demo", "--no-tasks") as first_start:
        (site.folder / "welcome").write_text(first_start.output)


def demo_login(role):
    welcome = (made_once(demo) / "welcome").read_text()
    return re.search(rf"{role} +(\S+) +(\w+)", welcome).groups()


def empty_site(folder, **environment):
    """Its database has no tables yet."""
    return Site.with_database(folder, **environment)


def new_site(folder, template=migrated, **environment):
    return Site.with_database(folder, _copy_data(template, folder), **environment)


@contextmanager
def shared_server(folder, *flags, template=migrated, **environment):
    """A server for many tests, which must log no traceback."""
    with new_site(folder, template, CROSSHOC_RATE_LIMITS="off", **environment) as site:
        with site.serve(*flags) as server:
            yield server
        assert "Traceback" not in server.output, server.output


def remove_templates():
    databases.drop()
    shutil.rmtree(TEMPLATES, ignore_errors=True)
