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


@pytest.mark.django_db
@pytest.mark.parametrize("host", ["pages:8000", "100%s\nwrong"])
def test_a_wrong_host_is_one_line_that_names_the_setting(client, caplog, settings, host):
    assert client.get("/support", headers={"Host": host}).status_code == 400
    [line] = "\n".join(map(PlainFormatter().format, caplog.records)).splitlines()
    assert line.endswith(f"{host!r}, since CROSSHOC_SITE_URL is {settings.SITE_URL}.")
