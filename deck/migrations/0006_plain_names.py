import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("deck", "0005_what_is_owed")]
    operations = [
        migrations.RenameModel("Seat", "LeaseSeat"),
        migrations.RenameModel("Done", "ProcessedEvent"),
        migrations.RenameModel("Concern", "OrderProblem"),
        migrations.AlterField(
            model_name="orderproblem",
            name="order",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="problems",
                to="deck.order",
            ),
        ),
        migrations.AlterField(
            model_name="orderproblem",
            name="payment",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="problems",
                to="deck.payment",
            ),
        ),
    ]
