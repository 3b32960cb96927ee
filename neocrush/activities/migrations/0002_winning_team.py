from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("community", "0001_initial")]
    operations = [
        migrations.AddField(
            "guildmatch", "winning_team", models.PositiveSmallIntegerField(null=True)
        ),
        migrations.RemoveField("guildmatch", "winner"),
    ]
