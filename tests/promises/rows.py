"""Comparing each value that the release stored with what the upgraded site holds."""

import json
from zipfile import ZipFile

RENAMED = {
    "chat_report": "chat_messagereport",
    "deck_done": "deck_processedevent",
    "deck_seat": "deck_leaseseat",
    "live_notification": "notifications_notification",
    "live_optout": "notifications_optout",
    "matches_game": "matches_match",
    "matches_game_invitees": "matches_match_invitees",
    "matches_game_invitees.game_id": "match_id",
    "reviews_report": "reviews_reviewreport",
}
# What a migration rewrites on purpose, by table or by column.
REWRITTEN = {
    "auth_permission.codename": "follows its model's name",
    "auth_permission.name": "follows its model's name",
    "catalog_catalogstate.keys_version": "names the code that last worked out the search keys",
    "catalog_game.monthly_price": "is price_cents, which the API's answers show",
    "competition_playerstats.high_score": "no longer counts a resigned game",
    "deck_cartline.shown_monthly_price": "has two decimal places",
    "deck_concern": "a refund request is a conversation, which a test opens",
    "django_content_type.app_label": "follows its model",
    "django_content_type.model": "follows its model",
    "django_tasks_database_dbtaskresult.task_path": "follows its function, which a test runs",
    "live_notification.text": "leaves the name at its start to `actor`, and a test reads it whole",
    "support_feedback": "is a conversation, which a test opens",
    "support_policy.text": "the Terms name no currency, until real money is taken",
}


def tables_in(backup):
    with ZipFile(backup) as archive:
        names = json.loads(archive.read("manifest.json"))["tables"]
        return {name: _rows(archive.read(f"tables/{name}.jsonl")) for name in names}


def _rows(lines):
    columns, *rows = map(json.loads, lines.splitlines())
    return [dict(zip(columns, row, strict=True)) for row in rows]


def losses(released, today):
    for table, rows in released.items():
        if rows and table not in REWRITTEN:
            yield from _of_table(table, rows, today.get(RENAMED.get(table, table), []))


def _of_table(table, rows, later_rows):
    key = next(iter(rows[0]))
    later = {row.get(key): row for row in later_rows}
    for row in rows:
        if not (now := later.get(row[key])):
            yield f"{table} {row[key]} is gone"
            continue
        for column, value in row.items():
            name = f"{table}.{column}"
            if (RENAMED.get(name, column), value) not in now.items() and name not in REWRITTEN:
                yield f"{table} {row[key]} has lost its {column}"
