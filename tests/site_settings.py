"""The real settings for the processes that tests start, less what is slow or left to luck."""

import gc
import os
import time
from datetime import UTC

import time_machine

from crosshoc_site.settings import *  # noqa: F403
from crosshoc_site.settings import BUCKET, CACHES, DATA_DIR, INSTALLED_APPS, MIDDLEWARE

# For those that `crosshoc` does not start, which sets the same.
gc.set_threshold(50_000)
INSTALLED_APPS.append("tests.same_boards.SameBoardsConfig")
INSTALLED_APPS.append("tests.countdowns.CountdownsConfig")
if os.environ.get("TEST_HALTING_PAGES"):
    MIDDLEWARE.insert(0, "tests.halting_pages.halt_before_the_content")
PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
# As in tests/settings.py.
PROVIDER_API_BASE = os.environ.get("CROSSHOC_PROVIDER_API_BASE", "nowhere://providers")
MESSAGE_API_BASE = os.environ.get("CROSSHOC_MESSAGE_API_BASE", "nowhere://messages")

# Sites that run side by side share one Redis, and must not hear or count each other.
CACHES["default"] = CACHES["default"] | {"KEY_PREFIX": str(DATA_DIR)}

if ahead := float(os.environ["TEST_CLOCK_AHEAD"]):
    time_machine.travel(time.time() + ahead).start()
    # It starts to tick when it is first read.
    time.time()

if ahead and BUCKET:
    import botocore.auth

    # The object store has the real time, and refuses a request that is signed with another.
    real = time_machine.escape_hatch.datetime.datetime
    botocore.auth.get_current_datetime = lambda: real.now(UTC).replace(tzinfo=None)
