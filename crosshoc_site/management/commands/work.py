import os
import sys
from typing import Any

from django.core.management import BaseCommand, CommandParser, call_command

from crosshoc_site.server.processes import stop_when


class Command(BaseCommand):
    help = "Runs queued tasks, such as sending mail. `serve` starts one by itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--until-input-ends", action="store_true", help="stop when standard input closes"
        )

    def handle(self, *, until_input_ends: bool, **options: Any) -> None:
        if until_input_ends:
            stop_when(lambda: os.read(sys.stdin.fileno(), 1))
        call_command("db_worker", "--no-reload", "--no-startup-delay", verbosity=0)
