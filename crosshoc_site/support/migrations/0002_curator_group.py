from django.apps.registry import Apps
from django.db import migrations

ALL = ["add", "change", "delete", "view"]
# Nothing of orders, payments, leases or accounts.
PERMISSIONS = {
    "catalog.game": ALL,
    "catalog.gamegenre": ALL,
    "catalog.screenshot": ALL,
    "catalog.genre": ALL,
    "catalog.genrealias": ALL,
    "catalog.platform": ALL,
    "catalog.developer": ALL,
    "catalog.tag": ALL,
    "catalog.importjob": ALL,
    "catalog.possibleduplicate": ["change", "delete", "view"],
    "reviews.review": ["change", "delete", "view"],
    "reviews.queuedreview": ["change", "delete", "view"],
    "support.feedback": ["change", "view"],
}


def add_group(apps: Apps, schema_editor: object) -> None:
    """Django makes permissions only after the last migration, and then skips those that exist."""
    kinds = apps.get_model("contenttypes", "ContentType").objects
    permissions = apps.get_model("auth", "Permission").objects
    granted = []
    for label, deeds in PERMISSIONS.items():
        opts = apps.get_model(label)._meta
        kind, _ = kinds.get_or_create(app_label=opts.app_label, model=opts.model_name)
        for deed in deeds:
            name = {"name": f"Can {deed} {opts.verbose_name}"}
            codename = f"{deed}_{opts.model_name}"
            granted.append(permissions.get_or_create(name, content_type=kind, codename=codename)[0])
    group, _ = apps.get_model("auth", "Group").objects.get_or_create(name="Curator")
    group.permissions.add(*granted)


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("catalog", "0003_discovery"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("reviews", "0002_votes_and_reports"),
        ("support", "0001_initial"),
    ]
    operations = [migrations.RunPython(add_group, migrations.RunPython.noop)]
