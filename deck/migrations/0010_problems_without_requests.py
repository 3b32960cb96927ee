from django.db import migrations, models


class Migration(migrations.Migration):
    """Support's 0006 runs before this, and moves the requests."""

    dependencies = [("deck", "0009_requests_and_added_days")]

    operations = [
        migrations.RemoveField("orderproblem", "lines"),
        migrations.AlterField(
            "orderproblem",
            "kind",
            models.CharField(
                choices=[
                    ("mismatch", "Payment differs from the order"),
                    ("failed", "Refund failed"),
                    ("dispute", "Dispute"),
                    ("part", "Part of a payment went back"),
                ],
                max_length=10,
            ),
        ),
    ]
