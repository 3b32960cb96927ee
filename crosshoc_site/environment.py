"""Reading the environment and the data folder, for settings.py."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env
from platformdirs import user_data_path

PACKAGE_DIR = Path(__file__).resolve().parent
_BUNDLED_DIR = PACKAGE_DIR / "_bundled"
IS_CHECKOUT = not _BUNDLED_DIR.exists()
# Holds templates/, static/ and fixtures/: the checkout itself, or their copy inside a wheel.
ASSETS_DIR = PACKAGE_DIR.parent if IS_CHECKOUT else _BUNDLED_DIR

_SWITCH_WORDS = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def switch(name: str, *, default: bool) -> bool:
    word = text(name).lower()
    if word and word not in _SWITCH_WORDS:
        raise ImproperlyConfigured(f"{name} is {word!r}; set it to on or off.")
    return _SWITCH_WORDS.get(word, default)


def data_dir() -> Path:
    default = ASSETS_DIR / ".data" if IS_CHECKOUT else user_data_path("crosshoc")
    folder = Path(text("CROSSHOC_DATA_DIR", str(default))).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        message = f"Cannot use {folder} ({error.strerror}); set CROSSHOC_DATA_DIR."
        raise ImproperlyConfigured(message) from error
    return folder


def secret_key(folder: Path) -> str:
    """Return the folder's key, made on first use.

    It is linked into place once whole, so processes that start together agree on one.
    """
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()


def site_url() -> str:
    value = text("CROSSHOC_SITE_URL", "http://127.0.0.1:8000")
    url = urlsplit(value)
    if url.scheme not in {"http", "https"} or not url.hostname or url.path.strip("/"):
        message = f"CROSSHOC_SITE_URL is {value!r}; write it like https://games.example.org."
        raise ImproperlyConfigured(message)
    return f"{url.scheme}://{url.netloc.lower()}"


def database(folder: Path) -> dict[str, Any]:
    # Each thread keeps its own connection, so pages can never use up the move writer's.
    lasting = {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    url = text("DATABASE_URL")
    if url.startswith(("postgres://", "postgresql://")):
        return _postgres(url) | lasting
    if url:
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://; unset it for SQLite.")
    return lasting | {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "crosshoc.sqlite3",
        "OPTIONS": {
            # Taking the write lock up front makes a transaction wait instead of fail.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-20000",
        },
    }


def _postgres(url: str) -> dict[str, Any]:
    advice = "Write DATABASE_URL like postgres://user:password@host/name."
    try:
        config: dict[str, Any] = Env.db_url_config(url)
    except ValueError as error:
        raise ImproperlyConfigured(advice) from error
    options = config.get("OPTIONS", {})
    if not (config.get("NAME") or "service" in options):
        raise ImproperlyConfigured(advice)
    return config | {"OPTIONS": {"connect_timeout": 10} | options}


def redis_url() -> str:
    url = text("REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("Write REDIS_URL like redis://host:6379.")
    return url


def log_format() -> str:
    name = text("CROSSHOC_LOG_FORMAT", "plain")
    if name not in ("plain", "json"):
        raise ImproperlyConfigured(f"CROSSHOC_LOG_FORMAT is {name!r}; set it to plain or json.")
    return name


def mail() -> dict[str, Any]:
    url = text("EMAIL_URL", "consolemail://")
    with suppress(ValueError):
        if urlsplit(url).scheme in Env.EMAIL_SCHEMES:
            return dict(Env.email_url_config(url))
    raise ImproperlyConfigured("Write EMAIL_URL like smtp+tls://user:password@host:587.")


def ice_servers() -> list[dict[str, Any]]:
    """For voice chat, in the form that a browser's RTCPeerConnection takes."""
    stun, turn = _urls("CROSSHOC_STUN_URLS", "stun"), _urls("CROSSHOC_TURN_URLS", "turn")
    login = {
        "username": text("CROSSHOC_TURN_USERNAME"),
        "credential": text("CROSSHOC_TURN_PASSWORD"),
    }
    if turn and not all(login.values()):
        raise ImproperlyConfigured("TURN needs CROSSHOC_TURN_USERNAME and CROSSHOC_TURN_PASSWORD.")
    servers: list[dict[str, Any]] = [{"urls": stun}, {"urls": turn, **login}]
    return [server for server in servers if server["urls"]]


def _urls(name: str, scheme: str) -> list[str]:
    urls = text(name).replace(",", " ").split()
    if not all(url.startswith((f"{scheme}:", f"{scheme}s:")) for url in urls):
        raise ImproperlyConfigured(f"Write {name} like {scheme}:example.org:3478.")
    return urls
