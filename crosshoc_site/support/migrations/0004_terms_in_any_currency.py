from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Value
from django.db.models.functions import Replace


def drop_dollars(apps: Apps, editor: object) -> None:
    """A shop that has taken real money stays in dollars, and its Terms stay as they were accepted."""
    if not apps.get_model("deck", "Order").objects.filter(is_live=True).exists():
        old, new = "Prices are in US dollars.", "Prices are in the currency that is shown."
        terms = apps.get_model("support", "Policy").objects.filter(slug="terms")
        terms.update(text=Replace("text", Value(old), Value(new)))


class Migration(migrations.Migration):
    dependencies = [("deck", "0002_billing"), ("support", "0003_policies")]
    operations = [migrations.RunPython(drop_dollars)]
