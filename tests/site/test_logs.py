import json
import logging
import re
import sys

import psycopg
import pytest
from django.db import OperationalError

from crosshoc_site.operations.logs import QUIET_SECONDS, JsonFormatter, PlainFormatter, Repeats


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


def logged(repeats, message, error):
    record = logging.LogRecord("a", logging.ERROR, "", 0, message, (), (type(error), error, None))
    return [PlainFormatter().format(record)] if repeats.filter(record) else []


def test_an_outage_is_one_line_however_many_meet_it_and_hides_no_other_error(clock, closed_port):
    with pytest.raises(psycopg.OperationalError) as refused:
        psycopg.connect(host="127.0.0.1", port=closed_port)
    outage, repeats = OperationalError(*refused.value.args), Repeats()
    outage.__cause__ = refused.value
    [first] = [line for n in range(500) for line in logged(repeats, f"Job {n} failed", outage)]
    assert re.fullmatch(r".*Database unreachable \(.*refused.*", first)
    assert "KeyError: 'bug'" in logged(repeats, "Job 1 failed", KeyError("bug"))[0]
    clock.shift(QUIET_SECONDS)
    assert "499 more" in logged(repeats, "Job 1 failed", ExceptionGroup("", [outage]))[0]
