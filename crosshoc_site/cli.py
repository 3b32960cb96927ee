"""The `crosshoc` command, which is also `manage.py`."""

import io
import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from crosshoc_site.common.collecting import collecting_seldom
from crosshoc_site.server import options

# These manage the schema themselves, or never open the database.
NEEDS_NO_TABLES = {
    "check",
    "collectstatic",
    "dbshell",
    "diffsettings",
    "findstatic",
    "help",
    "makemigrations",
    "migrate",
    "restore",
    "serve",
    "showmigrations",
    "sqlmigrate",
    "squashmigrations",
}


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
    try:
        with collecting_seldom():
            django.setup()
        if _needs_tables(command, arguments):
            from crosshoc_site.upgrade import upgrade

            upgrade()
        execute_from_command_line(["crosshoc", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"crosshoc: {error}")
    except OperationalError as error:
        reason = str(error).splitlines()[0]
        sys.exit(f"crosshoc: the database did not answer; start it or check DATABASE_URL: {reason}")


def _needs_tables(command: str, arguments: list[str]) -> bool:
    asks_for_help = command.startswith("-") or {"-h", "--help"} & set(arguments)
    return not asks_for_help and command not in NEEDS_NO_TABLES
