"""Queued tasks and permissions name code and models, some of which have moved."""

from typing import Any

from django.db import migrations

MOVED_TASKS = {
    "crosshoc_site.common.mail.deliver": "crosshoc_site.foundation.notifications.mail.deliver",
}
RENAMED_MODELS = [
    ("deck", "seat", "leaseseat"),
    ("deck", "done", "processedevent"),
    ("deck", "concern", "orderproblem"),
    ("reviews", "report", "reviewreport"),
    ("chat", "report", "messagereport"),
    ("matches", "game", "match"),
]


def carry_names(apps: Any, schema_editor: Any) -> None:
    tasks = apps.get_model("django_tasks_database", "DBTaskResult").objects
    for old, new in MOVED_TASKS.items():
        tasks.filter(task_path=old).update(task_path=new)
    # Django renames a model's content type, but not the permissions that groups hold.
    permissions = apps.get_model("auth", "Permission").objects
    for app, old, new in RENAMED_MODELS:
        for action in ("add", "change", "delete", "view"):
            permissions.filter(content_type__app_label=app, codename=f"{action}_{old}").update(
                codename=f"{action}_{new}",
                name=f"Can {action} {apps.get_model(app, new)._meta.verbose_name}",
            )
    types = apps.get_model("contenttypes", "ContentType").objects
    types.filter(app_label="live", model__in=["notification", "optout"]).update(
        app_label="notifications"
    )


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("django_tasks_database", "0021_conditional_partial_index_ordering"),
        ("chat", "0002_plain_names"),
        ("deck", "0006_plain_names"),
        ("matches", "0007_plain_names"),
        ("notifications", "0001_initial"),
        ("reviews", "0004_plain_names"),
    ]
    operations = [migrations.RunPython(carry_names)]
