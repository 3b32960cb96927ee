import signal
import socket
from uuid import uuid4

import pytest

from tests.servers import Site, demo, demo_login, empty_site, new_site


@pytest.mark.slow
def test_a_command_that_only_reads_works_on_an_empty_data_folder(tmp_path):
    with empty_site(tmp_path) as site:
        result = site.run("verify_game", uuid4())
    assert (result.returncode, "There is no game" in result.stderr) == (1, True), result


@pytest.mark.slow
def test_a_new_site_takes_a_superuser_and_has_no_demo_to_remove(tmp_path):
    with new_site(tmp_path) as site:
        flags = "--noinput", "--username=a", "--email=a@example.org"
        assert "created" in site.run("createsuperuser", *flags).stdout
        assert "sample games: 0" in site.run("remove_demo").stdout


@pytest.mark.both_databases
def test_a_first_start_says_how_to_get_in_and_ctrl_c_leaves_sqlite_in_one_file(tmp_path):
    """Starting with no tables is tried in test_compose."""
    with new_site(tmp_path) as site, site.serve("--no-tasks") as server:
        assert "createsuperuser" in server.output
        assert server.get("/api/games").json()["total"] == 0
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
        assert list(site.data.glob("*-wal")) == []


@pytest.mark.slow
def test_the_demos_passwords_work_and_are_shown_only_once(tmp_path):
    username, password = demo_login("staff")
    with new_site(tmp_path, demo) as site, site.serve("--demo", "--no-tasks") as second_start:
        login = {"username": username, "password": password}
        assert second_start.request("POST", "/api/auth/login", json=login).is_success
        assert f"changepassword {username}" in second_start.output
        assert password not in second_start.output


@pytest.mark.parametrize(
    ("flags", "environment", "advice"),
    [
        (["--workers", "2"], {"REDIS_URL": ""}, "needs both DATABASE_URL and REDIS_URL"),
        (["--demo"], {"STRIPE_SECRET_KEY": "sk_live_example"}, "live Stripe key"),
        ([], {"CROSSHOC_SITE_URL": "example.org"}, "write it like https://"),
        ([], {"CROSSHOC_RATE_LIMITS": "maybe"}, "set it to on or off"),
        ([], {"DATABASE_URL": "mysql://db"}, "must start with postgres://"),
        ([], {"DATABASE_URL": "postgres://db"}, "Write DATABASE_URL like"),
        ([], {"DATABASE_URL": "postgres://127.0.0.1:1/a"}, "check DATABASE_URL"),
        ([], {"REDIS_URL": "localhost"}, "Write REDIS_URL like"),
        ([], {"EMAIL_URL": "mail.example.org"}, "Write EMAIL_URL like"),
        ([], {"EMAIL_URL": "smtp://mail.example.org:port"}, "Write EMAIL_URL like"),
        ([], {"CROSSHOC_TURN_URLS": "turn:example.org"}, "TURN needs CROSSHOC_TURN_SECRET"),
        ([], {"CROSSHOC_CURRENCY": "doubloon"}, "to one of: aud,"),
        ([], {"CROSSHOC_LOG_FORMAT": "xml"}, "set it to plain or json"),
    ],
)
@pytest.mark.slow
def test_a_wrong_start_stops_with_one_line(tmp_path, flags, environment, advice):
    server = Site(tmp_path, environment).start(*flags)
    try:
        assert (server.process.wait(60), server.output.count("\n")) == (1, 1), server.output
    finally:
        server.stop()
    assert advice in server.output


def test_a_port_that_is_taken_on_the_given_host_stops_the_start(tmp_path):
    with socket.create_server(("127.0.0.2", 0)) as taken:
        host, port = taken.getsockname()
        result = Site(tmp_path, {}).run("serve", "--host", host, "--port", port)
    assert (result.returncode, "Choose another --port" in result.stderr) == (1, True)


@pytest.mark.slow
def test_a_public_site_passes_djangos_deployment_checks(tmp_path):
    site = Site(tmp_path, {"DJANGO_SETTINGS_MODULE": "crosshoc_site.settings"})
    result = site.run("check", "--deploy", CROSSHOC_SITE_URL="https://games.example.org")
    assert result.stdout == "System check identified no issues (0 silenced).\n"


@pytest.mark.slow
def test_a_redis_that_does_not_answer_is_reported_and_stops_nothing(tmp_path, closed_port):
    settings = {"REDIS_URL": f"redis://127.0.0.1:{closed_port}", "CROSSHOC_METRICS_TOKEN": "key"}
    with new_site(tmp_path, **settings) as site, site.serve("--no-tasks") as server:
        assert "Check REDIS_URL" in server.output
        figures = server.get("/metrics", headers={"Authorization": "Bearer key"})
        assert "crosshoc_redis_down 1.0" in figures.text
