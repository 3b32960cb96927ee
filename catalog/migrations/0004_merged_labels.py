import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0003_discovery"),
    ]

    operations = [
        migrations.AddField(
            model_name="developer",
            name="merged_into",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="other_spellings",
                to="catalog.developer",
            ),
        ),
        migrations.AddField(
            model_name="platform",
            name="merged_into",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="other_spellings",
                to="catalog.platform",
            ),
        ),
        migrations.AddField(
            model_name="tag",
            name="merged_into",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="other_spellings",
                to="catalog.tag",
            ),
        ),
    ]
