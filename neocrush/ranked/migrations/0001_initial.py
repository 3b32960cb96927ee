import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PlayerStats",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="stats",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("total_games", models.PositiveIntegerField(default=0)),
                ("total_score", models.PositiveBigIntegerField(default=0)),
                ("high_score", models.PositiveBigIntegerField(default=0)),
                ("gems_matched", models.PositiveBigIntegerField(default=0)),
                ("combos_created", models.PositiveBigIntegerField(default=0)),
                ("win_streak", models.PositiveIntegerField(default=0)),
                ("best_win_streak", models.PositiveIntegerField(default=0)),
                ("rating", models.IntegerField(default=1000)),
                ("last_played", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name_plural": "player stats",
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "board",
                    models.CharField(
                        help_text='"total", or "best:" and a time limit.', max_length=12
                    ),
                ),
                (
                    "period",
                    models.CharField(
                        help_text='"all", or such as "weekly:2026-12-21".', max_length=20
                    ),
                ),
                ("score", models.PositiveBigIntegerField(default=0)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["board", "period", "-score", "id"], name="standing_order")
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("board", "period", "user"), name="one_standing_each"
                    )
                ],
            },
        ),
    ]
