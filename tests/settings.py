"""The real settings on a scratch data folder. Only DATABASE_URL and REDIS_URL carry over."""

import atexit
import gc
import os
import shutil
import tempfile

# As `crosshoc` itself does.
gc.set_threshold(50_000)
# Spares each worker seconds of taking its objects apart at the end.
atexit.register(gc.freeze)
for name in list(os.environ):
    # Without bytecode, each process that a test starts would compile the project again.
    if name.startswith(("CROSSHOC_", "STRIPE_", "EMAIL_URL", "PYTHONDONTWRITEBYTECODE")):
        del os.environ[name]
os.environ["CROSSHOC_DATA_DIR"] = _scratch = tempfile.mkdtemp(prefix="crosshoc-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)

from crosshoc_site.settings import *  # noqa: E402, F403
from crosshoc_site.settings import STATIC_ROOT, STORAGES  # noqa: E402

TEST_PAYMENTS = True
# No socket can be opened for this, so a test reaches no provider but a fake of its own.
PROVIDER_API_BASE = "nowhere://providers"
MESSAGE_API_BASE = "nowhere://messages"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT.mkdir()
