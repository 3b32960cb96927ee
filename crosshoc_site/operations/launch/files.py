from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from crosshoc_site.foundation.database.faults import BucketError
from crosshoc_site.foundation.files import joining
from crosshoc_site.operations.launch.results import Result, failed, passed
from crosshoc_site.operations.storage.named import first_missing


def check() -> Result:
    place = "bucket" if settings.BUCKET else "data folder"
    try:
        joining.check()
        missing = first_missing()
    except BucketError as error:
        return failed(f"The bucket fails: {error}", "Start it, or check `CROSSHOC_STORAGE_URL`.")
    except ImproperlyConfigured as error:
        return failed("The bucket is not safe to use.", str(error))
    if missing:
        return failed(
            f"`{missing}` is not in the {place}.",
            "If `CROSSHOC_STORAGE_URL` has changed, set it back or run `crosshoc move_files`.",
        )
    return passed(f"Uploads are in the {place}{', which is private' if settings.BUCKET else ''}.")
