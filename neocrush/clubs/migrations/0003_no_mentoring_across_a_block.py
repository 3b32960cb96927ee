from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def end_mentorships(apps: Any, schema_editor: Any) -> None:
    blocks = apps.get_model("chat", "Mute").objects.filter(is_block=True)
    for user, other in [("mentor", "newcomer"), ("newcomer", "mentor")]:
        is_blocked = Exists(blocks.filter(user=OuterRef(user), other=OuterRef(other)))
        apps.get_model("clubs", "Mentorship").objects.filter(is_blocked).delete()


class Migration(migrations.Migration):
    dependencies = [("clubs", "0002_past_memberships"), ("chat", "0001_initial")]
    operations = [migrations.RunPython(end_mentorships, migrations.RunPython.noop)]
