import json
import logging
import sys

import pytest

from crosshoc_site.logs import JsonFormatter, PlainFormatter


@pytest.mark.parametrize("formatter", [PlainFormatter(), JsonFormatter()])
@pytest.mark.parametrize(
    "text",
    [
        "Invalid API key: sk_test_hush",
        "postgres://crosshoc:hush@db/site",
        "Authorization: Bearer hush",
        "/accounts/password/reset/key/1-hush/",
        "/seat/hush",
        "/neo-crush/clubs/1/invitation/hush",
    ],
)
def test_no_secret_reaches_the_log(formatter, text, monkeypatch):
    monkeypatch.setenv("STRIPE_SECRET_KEY", "sk_test_hush")
    try:
        raise ValueError(text)
    except ValueError:
        record = logging.LogRecord("a", logging.ERROR, "", 0, "At %s", (text,), sys.exc_info())
    line = formatter.format(record)
    assert ("hush" in line, "ValueError" in line) == (False, True)


def test_a_line_break_cannot_forge_an_entry():
    line = JsonFormatter().format(logging.makeLogRecord({"msg": "one\ntwo"}))
    assert ("\n" in line, json.loads(line)["message"]) == (False, "one\ntwo")
