"""The log's two formats. Neither shows a secret, even one that an error quotes."""

import json
import logging
import os
import re
from datetime import UTC, datetime
from typing import Any

from django.conf import settings

SECRET_SETTINGS = [
    "CROSSHOC_METRICS_TOKEN",
    "CROSSHOC_SECRET_KEY",
    "CROSSHOC_TURN_PASSWORD",
    "STRIPE_SECRET_KEY",
    "STRIPE_WEBHOOK_SECRET",
]
# What comes before a password in an address, before a token, and before the key of a private link.
_SECRET = re.compile(
    r"(://[^\s:/@]*:)[^\s@]+(?=@)"
    r"|(Bearer |/(?:reset/key|confirm-email|seat|invitation|overlay)/)[\w:%-]+"
)


def configuration(log_format: str, *, log_requests: bool) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "plain": {"()": "crosshoc_site.logs.PlainFormatter"},
            "json": {"()": "crosshoc_site.logs.JsonFormatter"},
        },
        "filters": {"wrong_host": {"()": "crosshoc_site.logs.WrongHostAdvice"}},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": log_format}},
        "root": {"handlers": ["console"], "level": "WARNING"},
        "loggers": {
            "django": {"handlers": [], "level": "WARNING"},
            # A 404 or a refused form is the visitor's business, not the operator's.
            "django.request": {"level": "ERROR"},
            "django.security.DisallowedHost": {"filters": ["wrong_host"]},
            "crosshoc.requests": {"level": "INFO" if log_requests else "WARNING"},
            "django_tasks_db": {"level": "ERROR"},
        },
    }


def without_secrets(text: str) -> str:
    for secret in filter(None, map(os.environ.get, SECRET_SETTINGS)):
        text = text.replace(secret, "…")
    return _SECRET.sub(r"\1\2…", text)


class WrongHostAdvice(logging.Filter):
    """Django's own advice is to edit ALLOWED_HOSTS, which here follows from CROSSHOC_SITE_URL."""

    def filter(self, record: logging.LogRecord) -> bool:
        request = getattr(record, "request", None)
        record.msg = "Refused a request for the host %r, since CROSSHOC_SITE_URL is %s."
        record.args = request.headers.get("Host", "") if request else "", settings.SITE_URL
        record.exc_info = None
        return True


class PlainFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class JsonFormatter(logging.Formatter):
    """One object a line. A caller adds to it with `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": without_secrets(record.getMessage()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["exception"] = without_secrets(self.formatException(record.exc_info))
        return json.dumps(entry)
