from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reviews", "0002_votes_and_reports"),
    ]

    operations = [
        migrations.AddField(
            model_name="review",
            name="is_withdrawn",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
