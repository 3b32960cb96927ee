"""The `crosshoc` command, which is also `manage.py`."""

import atexit
import gc
import io
import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import (
    CommandError,
    execute_from_command_line,
    get_commands,
    load_command_class,
)
from django.db import connections

from crosshoc_site.foundation.background.call_stack import on_a_large_stack
from crosshoc_site.foundation.database.faults import Fault, diagnose, first_cause
from crosshoc_site.server import options

# These manage the schema themselves, take it as they find it, or never open the database.
NEEDS_NO_UPGRADE = {
    *("backup", "restore", "serve", "check", "dbshell", "inspectdb", "diffsettings"),
    *("migrate", "makemigrations", "optimizemigration", "showmigrations", "squashmigrations"),
    *("sqlflush", "sqlmigrate", "sqlsequencereset", "collectstatic", "findstatic"),
    *("compilemessages", "makemessages", "export_openapi_schema", "startapp", "startproject"),
}
# As does any command with --dry-run.
ONLY_READS = {"dumpdata", "export_games", "verify_game"}

ADVICE = {
    Fault.DISK_FULL: "the disk is full; make room, and run this again",
    Fault.DISK_FAILING: "the disk could not be read or written",
    Fault.READ_ONLY: "the database or the data folder is read-only",
    Fault.BUSY: "the database is too busy; run this again",
    Fault.UNREACHABLE: "cannot connect to the database; start it or check DATABASE_URL",
    Fault.BUCKET: "cannot use the bucket; start its server or check CROSSHOC_STORAGE_URL",
}


@on_a_large_stack
def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crosshoc_site.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Reports quote titles, which a terminal's encoding may not hold.
        sys.stdout.reconfigure(errors="backslashreplace")
    command, *arguments = sys.argv[1:] or ["help"]
    if command in ("version", "--version"):
        sys.stdout.write(f"Crosshoc {version('crosshoc')}, on Django {django.__version__}\n")
        return
    if command == "serve":
        options.export_to_environment(arguments)
    # Starting, migrating and importing build many lasting objects, which the collector would
    # otherwise keep going over.
    gc.set_threshold(50_000)
    try:
        django.setup()
        # Taking all this apart as the process ends would be much of a short command's time.
        gc.freeze()
        # Nothing else would close a frozen one, and SQLite joins its files when the last closes.
        atexit.register(connections.close_all)
        _prepare_database(command, arguments)
        execute_from_command_line(["crosshoc", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"crosshoc: {error}")
    except Exception as error:
        if not (fault := diagnose(error)):
            raise
        reason = str(first_cause(error)).partition("\n")[0]
        sys.exit(f"crosshoc: {ADVICE[fault]}: {reason}")


def _prepare_database(name: str, arguments: list[str]) -> None:
    """Only a command that is going to write may upgrade the site, so a mistyped one never does."""
    if name in NEEDS_NO_UPGRADE or name not in get_commands():
        return
    parser = load_command_class(get_commands()[name], name).create_parser("crosshoc", name)
    try:
        flags = parser.parse_args(arguments)
    except CommandError:
        # Django reports it, with the command's usage.
        return
    # These reach the models, which can be imported only once Django is set up.
    from crosshoc_site.operations.backups.temporary_copy import run_on_a_copy
    from crosshoc_site.operations.upgrade import is_up_to_date, upgrade

    if not (name in ONLY_READS or getattr(flags, "dry_run", False)):
        upgrade()
    elif not is_up_to_date():
        sys.exit(run_on_a_copy([name, *arguments]))
