from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("deck", "0002_billing"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="concern",
            options={
                "ordering": ["id"],
                "verbose_name": "order to review",
                "verbose_name_plural": "orders to review",
            },
        ),
    ]
