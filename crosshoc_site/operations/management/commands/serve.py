import os
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection
from uvicorn.supervisors import Multiprocess

from catalog.services import reprice_if_due
from crosshoc_site.demo import services as demo_site
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.database.faults import BucketError
from crosshoc_site.foundation.web.shared_cache import is_redis_down
from crosshoc_site.operations.storage.named import first_missing
from crosshoc_site.operations.upgrade import one_at_a_time, upgrade
from crosshoc_site.server import options as serve_options
from crosshoc_site.server import readiness
from crosshoc_site.server.header_limit import BoundedHeads
from crosshoc_site.server.processes import TaskWorker
from crosshoc_site.server.static_files import collect_if_changed
from deck.stock import units

MAX_FRAME_BYTES = 2**20


class Command(BaseCommand):
    help = "Migrates, then serves pages, files and sockets and runs the background work."

    def add_arguments(self, parser: CommandParser) -> None:
        serve_options.add_arguments(parser)

    def handle(self, *, host: str, port: int, workers: int, no_tasks: bool, **options: Any) -> None:
        if workers > 1 and not (settings.REDIS_URL and connection.vendor == "postgresql"):
            raise CommandError("More than one worker needs both DATABASE_URL and REDIS_URL.")
        listener = _listen(host, port)
        with ThreadPoolExecutor(1) as beside:
            collecting = beside.submit(collect_if_changed)
            upgrade(announce=self.stdout.write)
            with one_at_a_time():
                reprice_if_due()
                # Until the files are collected, nothing here may ask for the address of one.
                welcome = _welcome()
            collecting.result()
        for line in [
            *welcome,
            *_warnings(),
            "",
            f"Crosshoc is at {settings.SITE_URL} (Ctrl+C stops it)",
        ]:
            self.stdout.write(line)
        self.stdout.flush()
        connection.close()
        with suppress(KeyboardInterrupt), ExitStack() as running:
            if not no_tasks:
                running.enter_context(TaskWorker("default"))
                running.enter_context(TaskWorker("imports", on_demand=True))
            if workers > 1 and settings.METRICS_TOKEN:
                os.environ["PROMETHEUS_MULTIPROC_DIR"] = running.enter_context(TemporaryDirectory())
            _run(listener, workers)


def _listen(host: str, port: int) -> socket.socket:
    """Listen first, so that a taken port changes nothing and an early visitor only waits."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        message = f"Cannot listen on {host}:{port}: {reason}. Choose another --port or --host."
        raise CommandError(message) from error
    # Accepted sockets inherit this. Without it, a small answer can wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _welcome() -> list[str]:
    if settings.DEMO and (logins := demo_site.prepare()):
        return [
            "This is a demo: its games, reviews and payments are samples. Sign in as",
            *(f"  {login.role:<7} {login.username:<12} {login.password}" for login in logins),
            "The passwords are shown only this once.",
        ]
    if settings.DEMO and (usernames := demo_site.login_names()):
        return [
            "This is a demo. To reset the password of one of its logins, run",
            *(f"  {_program()} changepassword {username}" for username in usernames),
        ]
    if not User.objects.filter(is_staff=True).exists():
        return [f"To create a staff account, run: {_program()} createsuperuser"]
    return []


def _warnings() -> Iterator[str]:
    if settings.STRIPE_SECRET_KEY and not settings.STRIPE_WEBHOOK_SECRET:
        yield "STRIPE_WEBHOOK_SECRET is not set, so refunds and disputes can take a day to show."
    if count := units.unreadable():
        yield (
            f"Units of stock that were encrypted under another secret key: {count:,}. They are not "
            f"leased or shown. Put that key in {settings.DATA_DIR / 'secret-key'}, and start again."
        )
    with suppress(BucketError):
        if missing := first_missing():
            yield (
                f"The upload {missing} is missing. If CROSSHOC_STORAGE_URL has changed, set it "
                f"back or run: {_program()} move_files"
            )
    if is_redis_down():
        yield "Redis does not answer, so processes cannot share broadcasts. Check REDIS_URL."


def _program() -> str:
    """Name this program as it was started, since its folder may not be on the PATH."""
    started = Path(sys.argv[0])
    if started.name != "crosshoc":
        return "crosshoc"
    return str(started.relative_to(Path.cwd()) if started.is_relative_to(Path.cwd()) else started)


def _run(listener: socket.socket, workers: int) -> None:
    config = uvicorn.Config(
        "crosshoc_site.asgi:application",
        workers=workers,
        lifespan="on",
        http=BoundedHeads,
        ws="websockets-sansio",
        ws_max_size=MAX_FRAME_BYTES,
        # Compression would triple each socket's memory to shrink messages that are small already.
        ws_per_message_deflate=False,
        timeout_lame_duck=readiness.notice_seconds(),
        timeout_graceful_shutdown=5,
        log_config=None,
        access_log=False,
        server_header=False,
    )
    if workers > 1:
        Multiprocess(config, sockets=[listener]).run()
    else:
        uvicorn.Server(config).run(sockets=[listener])
