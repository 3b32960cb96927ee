"""Reading the environment and the data folder, for settings.py."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env
from platformdirs import user_data_path

PACKAGE_DIR = Path(__file__).resolve().parent
_BUNDLED_DIR = PACKAGE_DIR / "_bundled"
IS_CHECKOUT = not _BUNDLED_DIR.exists()
# Holds templates/, static/ and fixtures/: the checkout itself, or their copy inside a wheel.
ASSETS_DIR = PACKAGE_DIR.parent if IS_CHECKOUT else _BUNDLED_DIR

_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}
_BUCKET_PLACE = re.compile(
    r"(?P<endpoint_url>https?://(?:[a-z\d][a-z\d.-]*|\[[a-f\d:]+\])(?::\d+)?)"
    r"/(?P<bucket_name>\w[\w.-]+)(?P<location>(?:/\w[\w.-]*)*)"
    r" (?P<region_name>[a-z\d]+(?:-[a-z\d]+)*)",
    re.ASCII | re.IGNORECASE,
)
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
    engine = "crosshoc_site.foundation.database.postgresql"
    return config | {"ENGINE": engine, "OPTIONS": {"connect_timeout": 10} | options}


def redis_url() -> str:
    url = text("REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("Write REDIS_URL like redis://host:6379.")
    return url


def bucket() -> dict[str, str]:
    """django-storages' options for the bucket that CROSSHOC_STORAGE_URL names, if it is set."""
    if not (value := text("CROSSHOC_STORAGE_URL")):
        return {}
    advice = (
        "Write CROSSHOC_STORAGE_URL like https://KEY:SECRET@host/bucket?region=eu-west-1, "
        "with any / in the secret as %2F."
    )
    try:
        url = urlsplit(value)
        has_keys = url.username and url.password and url.port != 0
    except ValueError:
        raise ImproperlyConfigured(advice) from None
    host, flags = url.netloc.rpartition("@")[2], parse_qs(url.query, keep_blank_values=True)
    region = flags.pop("region", ["us-east-1"])[-1]
    place = f"{url.scheme}://{host}{url.path.rstrip('/')} {region}"
    if not (has_keys and (found := _BUCKET_PLACE.fullmatch(place))) or flags or url.fragment:
        raise ImproperlyConfigured(advice)
    return found.groupdict("") | {
        "access_key": unquote(url.username or ""),
        "secret_key": unquote(url.password or ""),
    }


def log_format() -> str:
    name = text("CROSSHOC_LOG_FORMAT", "plain")
    if name not in ("plain", "json"):
        raise ImproperlyConfigured(f"CROSSHOC_LOG_FORMAT is {name!r}; set it to plain or json.")
    return name


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost" or host.endswith(".localhost")


def mail_server() -> dict[str, Any]:
    """Django's settings for the server that EMAIL_URL names, if it is set."""
    if not (value := text("EMAIL_URL")):
        return {}
    advice = "Write EMAIL_URL like smtp+tls://user:password@host:587."
    try:
        url = urlsplit(value)
        port = url.port or _MAIL_PORTS[url.scheme]
    except (ValueError, KeyError) as error:
        raise ImproperlyConfigured(advice) from error
    if url.scheme not in _MAIL_PORTS or not url.hostname or url.query:
        raise ImproperlyConfigured(advice)
    # Providers disagree on what to call the two kinds of TLS, but not on their ports.
    tls_at_once = port == 465 or (_MAIL_PORTS[url.scheme] == 465 and port not in (25, 587))
    return {
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": unquote(url.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
        "EMAIL_USE_SSL": tls_at_once,
        "EMAIL_USE_TLS": url.scheme != "smtp" and not tls_at_once,
    }


def mail_domain(site_url: str) -> str:
    """The site's name as SMTP writes it, which puts an address in brackets."""
    host = urlsplit(site_url).hostname or ""
    with suppress(ValueError):
        return f"[IPv6:{host}]" if ip_address(host).version == 6 else f"[{host}]"
    return host.encode("idna").decode()


def voice_servers(name: str, scheme: str) -> list[str]:
    urls = text(name).replace(",", " ").split()
    if not all(url.startswith((f"{scheme}:", f"{scheme}s:")) for url in urls):
        raise ImproperlyConfigured(f"Write {name} like {scheme}:example.org:3478.")
    return urls
