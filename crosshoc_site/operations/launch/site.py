from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.utils import timezone

from crosshoc_site.environment import is_loopback
from crosshoc_site.operations.backups import latest
from crosshoc_site.operations.launch.results import Result, failed, passed, unknown

# A nightly backup may be missed once.
BACKUP_LASTS = timedelta(days=2)
BACK_UP = (
    "Run `crosshoc backup FILE` every day, and copy the file to another machine. With compose, "
    "run `docker compose exec pages crosshoc backup /tmp/site.zip`, and then "
    "`docker compose cp pages:/tmp/site.zip FILE`."
)


def address() -> Result:
    url = settings.SITE_URL
    mend = "Set `CROSSHOC_SITE_URL` to the public `https://` address, and restart the site."
    if is_loopback(url):
        return failed(f"Links in mail lead to `{url}`, which opens only on this machine.", mend)
    if not url.startswith("https://"):
        return failed(f"`{url}` sends passwords without encryption.", mend)
    if settings.DEBUG:
        finding = "Debug pages are on, and show the site's settings to whoever meets an error."
        return failed(finding, "Restart the site without `CROSSHOC_DEBUG`.")
    return passed(f"Links in mail lead to `{url}`.")


def backup() -> Result:
    try:
        last = latest.read()
    except (OSError, ValueError):
        return unknown(f"`{latest.marker()}`, the note of the last one, cannot be read.", BACK_UP)
    if not last:
        return failed("`crosshoc backup` has never finished with this data folder.", BACK_UP)
    finding = f"The last backup finished {naturaltime(last.at)}, as `{last.file}`."
    if last.was_restored:
        finding = f"The last backup is the one that was restored here, made {naturaltime(last.at)}."
    if timezone.now() - last.at > BACKUP_LASTS:
        return failed(finding, BACK_UP)
    if Path(last.file).is_relative_to(settings.DATA_DIR):
        return failed(f"{finding} It is in the data folder, and would be lost with it.", BACK_UP)
    return passed(f"{finding} Keep a copy on another machine.")
