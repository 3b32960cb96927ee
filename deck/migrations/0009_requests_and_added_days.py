import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("deck", "0008_prices")]

    operations = [
        migrations.AddField("lease", "added_days", models.PositiveIntegerField(default=0)),
        migrations.CreateModel(
            name="RefundRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("closed_at", models.DateTimeField(null=True)),
                ("lines", models.ManyToManyField(related_name="+", to="deck.orderline")),
                (
                    "payment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="refund_requests",
                        to="deck.payment",
                    ),
                ),
            ],
            options={"ordering": ["id"]},
        ),
    ]
