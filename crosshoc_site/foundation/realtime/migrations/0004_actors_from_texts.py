"""A notification about a member opened with their username, followed by one of these phrases."""

from typing import Any

from django.db import migrations

DEEDS = (
    *("asks to join", "asks you to be", "is now your mentor", "left notes"),
    *("challenges you", "offers a rematch", "has accepted"),
)


def find_actors(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects
    notifications = apps.get_model("live", "Notification").objects
    for notification in notifications.filter(subject__in=["club", "challenge"]).iterator():
        name, _, deed = notification.text.partition(" ")
        if deed.startswith(DEEDS) and (actor := users.filter(username=name).first()):
            notifications.filter(pk=notification.pk).update(actor=actor, text=deed)


class Migration(migrations.Migration):
    dependencies = [("live", "0003_notification_actor")]
    operations = [migrations.RunPython(find_actors)]
