"""What must hold before a process uses the bucket: it is private, and the secret key is the site's.

Machines that share no folder would each make a key of their own. So the bucket has a digest of the
site's key, which gives nothing of it away.
"""

import json
import logging
from contextlib import suppress
from hashlib import sha256
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from crosshoc_site.foundation.database import encryption
from crosshoc_site.foundation.database.faults import BucketError, BucketRefusal
from crosshoc_site.foundation.files.storage import site_bucket

if TYPE_CHECKING:
    from crosshoc_site.foundation.files.bucket import Bucket

logger = logging.getLogger(__name__)

KEY_CHECK = "secret-key-check"
PUBLIC = (
    "Anybody can read the bucket in CROSSHOC_STORAGE_URL, paid downloads included. Make it private."
)
ANOTHER_KEY = (
    "The site in this bucket has another secret key. Set CROSSHOC_SECRET_KEY to that key, which "
    "its first machine has in the data folder's secret-key, or give this site its own bucket."
)
ANOTHER_SITE = (
    "Another site keeps its files in this bucket. Point CROSSHOC_STORAGE_URL at a new bucket, or "
    "at a new folder in this one."
)
IN_USE = (
    "This bucket has a site's files already, and two databases must not share them. For a trial, "
    "point CROSSHOC_STORAGE_URL at a new bucket or folder. To replace that site, stop it and add "
    "--replace-site."
)


def join() -> None:
    """Settings that have worked here are not wrong, so the site then starts without its bucket."""
    if not (bucket := site_bucket()):
        return
    note = settings.DATA_DIR / "bucket-joined"
    facts = sha256(json.dumps([settings.BUCKET, settings.SECRET_KEY]).encode()).hexdigest()
    try:
        # The data folder has the earlier key of a site that is changing to a new one.
        _claim(bucket, encryption.current(), encryption.known(), ANOTHER_KEY)
    except BucketError as error:
        if isinstance(error, BucketRefusal) or not (note.exists() and note.read_text() == facts):
            raise
        logger.warning("The bucket does not answer, so pictures and files must wait: %s", error)
    else:
        with suppress(OSError):
            note.write_text(facts)


def claim_for_restoring(secret_key: str, *, takes_over: bool) -> None:
    """A trial copy in the site's own bucket would delete the site's files as it tidies up."""
    if bucket := site_bucket():
        restored = encryption.Cipher(secret_key)
        allowed = [restored, encryption.current()]
        _check_owner(bucket, allowed, ANOTHER_SITE)
        if bucket.exists(KEY_CHECK) and not takes_over:
            raise ImproperlyConfigured(IN_USE)
        _claim(bucket, restored, allowed, ANOTHER_SITE)


def check_key() -> None:
    if bucket := site_bucket():
        _check_owner(bucket, [encryption.current()], ANOTHER_KEY)


def check() -> None:
    """For a site that is running. It only reads."""
    if bucket := site_bucket():
        check_key()
        _check_private(bucket)


def _claim(
    bucket: "Bucket", key: encryption.Cipher, allowed: list[encryption.Cipher], complaint: str
) -> None:
    _check_owner(bucket, allowed, complaint)
    # Every time, which shows that these keys may write.
    bucket.write(KEY_CHECK, key.name.encode())
    _check_private(bucket)


def _check_owner(bucket: "Bucket", allowed: list[encryption.Cipher], complaint: str) -> None:
    with suppress(FileNotFoundError):
        if bucket.read(KEY_CHECK) not in [each.name.encode() for each in allowed]:
            raise ImproperlyConfigured(complaint)


def _check_private(bucket: "Bucket") -> None:
    if bucket.is_public(KEY_CHECK):
        raise ImproperlyConfigured(PUBLIC)
