"""The admin's history called these rows by their member's username, which came first or last."""

from typing import Any

from django.db import migrations

NAME_AT = {
    ("reviews", "review"): 0,
    ("reviews", "queuedreview"): 0,
    ("chat", "silence"): 0,
    ("deck", "lease"): -1,
}


def put_ids_for_names(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects
    entries = apps.get_model("admin", "LogEntry").objects
    for (app, model), at in NAME_AT.items():
        for entry in entries.filter(content_type__app_label=app, content_type__model=model):
            words = entry.object_repr.split(" ")
            is_former = "Former member " in entry.object_repr
            if not is_former and (user := users.filter(username=words[at]).first()):
                words[at] = f"member {user.pk}" if at else f"Member {user.pk}"
                entries.filter(pk=entry.pk).update(object_repr=" ".join(words)[:200])


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_address_without_claim"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]
    operations = [migrations.RunPython(put_ids_for_names)]
