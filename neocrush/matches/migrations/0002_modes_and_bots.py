from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="for_leaderboards",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="game",
            name="secret_until",
            field=models.DateTimeField(help_text="For a seed that others play too.", null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="seed_hash",
            field=models.CharField(default="", editable=False, max_length=64),
        ),
        migrations.AddField(
            model_name="game",
            name="stored_terms",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="game",
            name="title",
            field=models.CharField(blank=True, max_length=80),
        ),
        migrations.AddField(
            model_name="seat",
            name="as_guest",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="seat",
            name="bot",
            field=models.CharField(
                blank=True,
                choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")],
                max_length=6,
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="bot_moves_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="stored_fight",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="tally",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="game",
            name="mode",
            field=models.CharField(
                choices=[
                    ("practice", "Practice"),
                    ("free", "Free play"),
                    ("speed", "Speed round"),
                    ("daily", "Daily challenge"),
                    ("puzzle", "Puzzle"),
                    ("boss", "Boss battle"),
                    ("level", "Custom level"),
                    ("lesson", "Lesson"),
                    ("battle", "Battle"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="game",
            name="time_limit",
            field=models.PositiveSmallIntegerField(help_text="In seconds, if timed.", null=True),
        ),
        migrations.AlterField(
            model_name="move",
            name="at_ms",
            field=models.PositiveBigIntegerField(help_text="Time of play, without pauses."),
        ),
        migrations.AlterField(
            model_name="seat",
            name="ending",
            field=models.CharField(
                blank=True,
                choices=[
                    ("time", "Played to the end"),
                    ("goal", "Reached the goal"),
                    ("moves", "Used every move"),
                    ("declared", "Stopped early"),
                    ("resigned", "Resigned"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("bot_moves_at__isnull", False)),
                fields=["bot_moves_at"],
                name="bot_due",
            ),
        ),
    ]
