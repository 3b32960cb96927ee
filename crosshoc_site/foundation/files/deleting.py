"""Deleting an upload, even if the bucket is down just then."""

import logging
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django_tasks import task

from crosshoc_site.foundation.database.faults import BucketError
from crosshoc_site.foundation.files.storage import Folder, uploads

logger = logging.getLogger(__name__)

TRIED_AGAIN_AFTER = timedelta(minutes=5)


def delete_on_commit(name: str) -> None:
    transaction.on_commit(partial(delete_upload.call, name), robust=True)


@task()
def delete_upload(name: str) -> None:
    try:
        uploads().delete(name)
    except BucketError as error:
        logger.warning("%s will be deleted later: %s", name, error)
        delete_upload.using(run_after=timezone.now() + TRIED_AGAIN_AFTER).enqueue(name)
    if settings.BUCKET:
        # A move to the bucket leaves a copy behind, which the proxy would go on serving.
        Folder().delete(name)
