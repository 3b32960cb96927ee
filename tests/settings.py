"""The real settings on a scratch data folder. Only DATABASE_URL and REDIS_URL carry over."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("CROSSHOC_", "STRIPE_", "EMAIL_URL")):
        del os.environ[name]
os.environ["CROSSHOC_DATA_DIR"] = _scratch = tempfile.mkdtemp(prefix="crosshoc-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)

from crosshoc_site.settings import *  # noqa: E402, F403
from crosshoc_site.settings import CACHES, DATABASES, STATIC_ROOT, STORAGES  # noqa: E402

TEST_PAYMENTS = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT.mkdir()
CACHES["default"] = {**CACHES["default"], "KEY_PREFIX": _scratch}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that the threads of the race tests lock it as a server's would.
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch}/tests.sqlite3"}
