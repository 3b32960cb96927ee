from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="JobRun",
            fields=[
                ("name", models.CharField(max_length=80, primary_key=True, serialize=False)),
                ("interval", models.FloatField(help_text="In seconds.")),
                ("succeeded_at", models.DateTimeField(null=True)),
                (
                    "duration",
                    models.FloatField(help_text="Of the last success, in seconds.", null=True),
                ),
                ("failed_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("is_failing", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name": "scheduled job",
                "default_permissions": ["view"],
            },
        ),
    ]
