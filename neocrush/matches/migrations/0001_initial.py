import datetime
import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Game",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "game_type",
                    models.CharField(
                        choices=[("quick_play", "Quick Play"), ("multiplayer", "Multiplayer")],
                        max_length=12,
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[("practice", "Practice"), ("battle", "Battle")], max_length=12
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("active", "Active"),
                            ("paused", "Paused"),
                            ("completed", "Completed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("max_players", models.PositiveSmallIntegerField()),
                ("time_limit", models.PositiveSmallIntegerField(help_text="In seconds.")),
                ("private", models.BooleanField(default=False)),
                ("hints", models.BooleanField(default=False)),
                ("seed", models.CharField(editable=False, max_length=64)),
                ("rules_version", models.PositiveSmallIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("starts_at", models.DateTimeField(null=True)),
                ("paused_at", models.DateTimeField(null=True)),
                ("paused_for", models.DurationField(default=datetime.timedelta)),
                ("finished_at", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("needs_settling", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=0)),
                (
                    "host",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="hosted_games",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ends_at", models.DateTimeField(null=True)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("time", "Played to the end"),
                            ("declared", "Stopped early"),
                            ("resigned", "Resigned"),
                        ],
                        max_length=10,
                    ),
                ),
                ("board", models.JSONField(null=True)),
                ("seq", models.PositiveIntegerField(default=0)),
                ("running_score", models.PositiveBigIntegerField(default=0)),
                ("legal_moves", models.PositiveIntegerField(default=0)),
                ("gems_matched", models.PositiveIntegerField(default=0)),
                ("combos_created", models.PositiveIntegerField(default=0)),
                ("power_ups_used", models.PositiveIntegerField(default=0)),
                ("doubled_moves", models.PositiveSmallIntegerField(default=0)),
                ("perfect_bonus", models.PositiveBigIntegerField(default=0)),
                ("is_held", models.BooleanField(default=False, verbose_name="held for its pace")),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="matches.game",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="seats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seq", models.PositiveIntegerField()),
                ("source", models.PositiveSmallIntegerField()),
                ("target", models.PositiveSmallIntegerField()),
                ("at_ms", models.PositiveIntegerField(help_text="Time of play, without pauses.")),
                (
                    "seat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="matches.seat",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="game_due"
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("needs_settling", True)),
                fields=["finished_at"],
                name="game_unsettled",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("due_at", None), ("status__in", ["completed", "cancelled"])),
                    models.Q(
                        models.Q(("status__in", ["completed", "cancelled"]), _negated=True),
                        ("due_at__isnull", False),
                    ),
                    _connector="OR",
                ),
                name="a_game_is_due_until_it_is_over",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("game", "user"), name="one_seat_a_player"),
        ),
        migrations.AddConstraint(
            model_name="move",
            constraint=models.UniqueConstraint(fields=("seat", "seq"), name="each_swap_once"),
        ),
    ]
