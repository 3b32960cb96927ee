"""The flags of `crosshoc serve`."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

EVERY_INTERFACE = {"0.0.0.0", "::"}


def _between(lowest: int, highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not lowest <= int(text) <= highest:
            raise ArgumentTypeError(f"must be from {lowest} to {highest}")
        return int(text)

    return number


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on")
    parser.add_argument("--port", type=_between(1, 65535), default=8000, help="port to listen on")
    parser.add_argument(
        "--workers",
        type=_between(1, 64),
        default=1,
        help="server processes; more than one needs PostgreSQL and Redis",
    )
    parser.add_argument(
        "--demo", action="store_true", help="fill an empty site with samples; take test payments"
    )
    parser.add_argument(
        "--no-tasks", action="store_true", help="leave mail and imports to `crosshoc work`"
    )


def export_to_environment(arguments: list[str]) -> None:
    """Pass on the flags that settings depend on, before this process or a child reads them."""
    parser = ArgumentParser(prog="crosshoc serve", add_help=False)
    add_arguments(parser)
    flags, _ = parser.parse_known_args(arguments)
    if not os.environ.get("CROSSHOC_SITE_URL"):
        host = "localhost" if flags.host in EVERY_INTERFACE else flags.host
        host = f"[{host}]" if ":" in host else host
        os.environ["CROSSHOC_SITE_URL"] = f"http://{host}:{flags.port}"
    if flags.demo:
        os.environ["CROSSHOC_DEMO"] = "on"
