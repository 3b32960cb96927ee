import os
import sys
from typing import Any

from django.core.management import BaseCommand, CommandParser, call_command

from crosshoc_site.foundation.background import heartbeat
from crosshoc_site.server.processes import stop_when


class Command(BaseCommand):
    help = "Runs queued tasks, such as mail and imports. `serve` starts its own workers."
    # They would load every page's code, which is a third of the time that it takes to start.
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", default="*", help="default or imports; both if left out")
        parser.add_argument("--until-empty", action="store_true", help="stop when no task waits")
        parser.add_argument(
            "--until-input-ends", action="store_true", help="stop when standard input closes"
        )

    def handle(
        self, *, queue: str, until_empty: bool, until_input_ends: bool, **options: Any
    ) -> None:
        if until_input_ends:
            stop_when(lambda: os.read(sys.stdin.fileno(), 1))
        if not until_empty and {"*", "default"} & set(queue.split(",")):
            heartbeat.keep_beating(heartbeat.MAIL_WORKER)
        flags = ["--no-reload", "--no-startup-delay", "--queue-name", queue]
        call_command("db_worker", *flags, batch=until_empty)
