"""The shipped alert rules, under Prometheus's own promtool."""

import re
import subprocess
from datetime import timedelta
from math import inf

import pytest
import yaml
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from crosshoc_site.environment import PACKAGE_DIR
from crosshoc_site.operations import monitoring
from crosshoc_site.operations.backups import latest
from neocrush.matches.deadlines import advance_due_games
from neocrush.matches.models import Match
from neocrush.play.settle import settle_finished_games

FILE = PACKAGE_DIR / "operations/alerts.yml"
RULES = [rule for group in yaml.safe_load(FILE.read_text())["groups"] for rule in group["rules"]]
PAGES, SOCKETS = 'job="crosshoc",instance="pages"', 'job="crosshoc",instance="sockets"'
SITE, SERVER = {"job": "crosshoc"}, {"job": "crosshoc", "instance": "pages"}
UP = {f"up{{{PAGES}}}": "1x200", f"up{{{SOCKETS}}}": "1x200"}


def own(name, values, labels=""):
    return {f"crosshoc_{name}{{{PAGES},{labels}}}": values}


def site_wide(name, values):
    return own(name, values) | {f"crosshoc_{name}{{{SOCKETS}}}": values}


def requests(quick, slow=0, status=200, route="/"):
    """So many at each scrape."""
    labels = f'route="{route}",status="{status}"'
    count = own("request_seconds_count", f"0+{quick + slow}x200", labels)
    return count | own("request_seconds_bucket", f"0+{quick}x200", f'{labels},le="1.0"')


def batches(quick, slow):
    count = own("move_batch_seconds_count", f"0+{quick + slow}x200")
    return count | own("move_batch_seconds_bucket", f"0+{quick}x200", 'le="0.25"')


FULL = 'status="disk full"'
# One worker of four has met the fault.
NOW_AND_THEN = "1 0 0 0 " * 50
# An alert, its labels, the minute by which it fires, what makes it fire, and what must not.
# A value is a scrape, and there are four a minute.
CASES = {
    "NotScraped": ({}, 6, dict.fromkeys(UP, "stale"), [{}]),
    "ServerDown": (
        SERVER,
        3,
        {f"up{{{PAGES}}}": "0x200"},
        [{f"up{{{PAGES}}}": "1 0x4 1x200"}, {'up{job="other"}': "0x200"}],
    ),
    "Unhealthy": (
        SERVER | {"status": "disk full"},
        4,
        own("unhealthy", NOW_AND_THEN, FULL),
        [own("unhealthy", "0 1 1 0x200", FULL)],
    ),
    "BucketDown": (SERVER, 4, own("bucket_down", NOW_AND_THEN), [own("bucket_down", "0 1 0x200")]),
    "RedisDown": (SERVER, 3, own("redis_down", "1x200"), [own("redis_down", "1x4 0x200")]),
    "DiskLow": (
        SERVER,
        11,
        own("disk_free_bytes", "900000000x200"),
        [own("disk_free_bytes", "1100000000x200")],
    ),
    "RequestsFailing": (
        SITE,
        7,
        requests(97) | requests(3, status=500) | requests(500, route="/healthz"),
        [
            requests(99) | requests(1, status=500),
            requests(0.1, status=500),
            requests(50, status=404),
            requests(50, status=503, route="/healthz"),
        ],
    ),
    "RequestsSlow": (
        SITE,
        12,
        requests(94, slow=6) | requests(500, route="/metrics"),
        [requests(96, slow=4), requests(0, slow=0.1)],
    ),
    "MovesSlow": (SERVER, 5, batches(94, slow=6), [batches(96, slow=4), batches(0, slow=0.2)]),
    "GamesOverdue": (
        SITE,
        3,
        # One server restarts meanwhile.
        site_wide("games_overdue", "2x200") | own("games_overdue", "2x5 stale _x2 2x200"),
        [site_wide("games_overdue", "40x2 0x200")],
    ),
    "JobsFailing": (
        SITE,
        16,
        site_wide("jobs_failing", "1x200"),
        # The rarest job runs every ten minutes, and here fails once.
        [site_wide("jobs_failing", "1x41 0x200")],
    ),
    "TasksWaiting": (
        SITE,
        31,
        site_wide("tasks_waiting", "1+1x200"),
        [site_wide("tasks_waiting", "500-5x100 0x100")],
    ),
    "TasksFailed": (
        SITE,
        1,
        site_wide("tasks_failed", "1x200"),
        [site_wide("tasks_failed", "0x9")],
    ),
    "OrdersHeld": (SITE, 1, site_wide("orders_held", "1x200"), [site_wide("orders_held", "0x9")]),
    "BackupOld": (
        SITE,
        16,
        site_wide("backup_age_seconds", "180000x200"),
        # Only one of the machines made it.
        [site_wide("backup_age_seconds", "Inf " * 200) | own("backup_age_seconds", "90000x200")],
    ),
}


def promtool(*arguments, **options):
    result = subprocess.run(
        ["promtool", *arguments], capture_output=True, text=True, check=False, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr


def scene(series, query, minute, expected):
    samples = [{"labels": labels, "value": 1} for labels in expected]
    return {
        "interval": "15s",
        "input_series": [{"series": key, "values": each} for key, each in (UP | series).items()],
        "promql_expr_test": [{"expr": query, "eval_time": f"{minute}m", "exp_samples": samples}],
    }


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule["alert"])
def test_an_alert_fires_once_for_its_trouble_and_not_for_less(rule, tmp_path):
    labels, minute, trouble, harmless = CASES[rule["alert"].removeprefix("Crosshoc")]
    labels = labels | rule["labels"] | {"alertname": rule["alert"], "alertstate": "firing"}
    alert = "ALERTS{" + ",".join(f'{name}="{value}"' for name, value in labels.items()) + "}"
    firing = 'ALERTS{alertstate="firing"}'
    scenes = [scene(trouble, firing, minute, [alert])]
    scenes += [scene(each, f"count_over_time({firing}[1h])", 45, []) for each in harmless]
    cases = {"rule_files": [str(FILE)], "evaluation_interval": "15s", "tests": scenes}
    (file := tmp_path / "cases.yml").write_text(yaml.safe_dump(cases))
    promtool("test", "rules", file)


@pytest.mark.slow
def test_promtool_takes_the_rules_and_the_settings_in_the_docs(tmp_path):
    promtool("check", "rules", "--lint-fatal", FILE)
    docs = (PACKAGE_DIR.parent / "docs/operating.md").read_text()
    (tmp_path / "prometheus.yml").write_text(re.search(r"```yaml\n(.*?)```", docs, re.S)[1])
    (tmp_path / FILE.name).symlink_to(FILE)
    promtool("check", "config", tmp_path / "prometheus.yml")


@pytest.fixture
def scrape(db, settings):
    settings.METRICS_TOKEN = "scraper"
    (client := Client(headers={"Authorization": "Bearer scraper"})).get("/healthz")

    def scrape():
        families = text_string_to_metric_families(client.get("/metrics").text)
        return [sample for family in families for sample in family.samples]

    return scrape


def test_every_metric_and_label_that_a_rule_names_is_served(scrape):
    served = scrape()
    named = re.findall(r"(crosshoc_\w+)(\{.*?\})?", " ".join(rule["expr"] for rule in RULES))
    assert len(named) > 10
    for name, selector in named:
        labels = [sample.labels for sample in served if sample.name == name]
        assert labels, name
        for label, operator, value in re.findall(r'(\w+)([=!~]+)"(.*?)"', selector):
            values = {each[label] for each in labels}
            assert operator != "=" or value in values, selector


def faults_in(samples):
    return [s.labels["status"] for s in samples if s.name == "crosshoc_unhealthy" and s.value]


def test_a_scrape_names_what_fails_the_health_check_even_without_a_database(scrape, monkeypatch):
    assert faults_in(scrape()) == []
    monkeypatch.setattr(monitoring, "MIN_FREE_BYTES", 2**80)
    assert faults_in(scrape()) == ["disk full"]

    def refuse(*query):
        raise OperationalError

    with connection.execute_wrapper(refuse):
        assert faults_in(scrape()) == ["database unreachable"]


def test_a_game_is_overdue_until_it_is_ended_and_counted(scrape, api, clock):
    def overdue():
        return next(each.value for each in scrape() if each.name == "crosshoc_games_overdue")

    api.post("/neo-crush/games", {"gameType": "quick_play"}, status=201)
    clock.move_to(Match.objects.get().due_at + timedelta(seconds=5))
    assert overdue() == 0
    clock.shift(10)
    assert overdue() == 1
    advance_due_games()
    assert overdue() == 1
    settle_finished_games()
    assert overdue() == 0


def test_a_backups_age_is_infinite_until_one_is_known(scrape, settings, tmp_path):
    def age():
        return next(each.value for each in scrape() if each.name == "crosshoc_backup_age_seconds")

    settings.DATA_DIR = tmp_path
    assert age() == inf
    latest.note(tmp_path / "site.zip", (timezone.now() - timedelta(days=3)).isoformat())
    assert age() // 86400 == 3
    latest.marker().write_text("{")
    assert age() == inf
