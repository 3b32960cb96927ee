import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("live", "0006_without_notifications"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    # The tables exist already, and come from the realtime app.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Notification",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "subject",
                            models.CharField(
                                choices=[
                                    ("challenge", "Challenges and rematches"),
                                    ("turn", "Your turn, in a game that you do not have open"),
                                    ("tournament", "Tournament check-ins and rounds"),
                                    ("unlock", "Achievements and trophies"),
                                    ("club", "Your clubs, guilds and mentoring"),
                                    ("broadcast", "Your clubs' broadcasts"),
                                    ("lease", "Your leases, seats and places in a queue"),
                                    ("check-in mail", "Also a mail when check-in opens"),
                                ],
                                max_length=16,
                            ),
                        ),
                        ("text", models.CharField(max_length=200)),
                        ("url", models.CharField(max_length=120)),
                        (
                            "sent_at",
                            models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                        ),
                        ("is_read", models.BooleanField(default=False)),
                        (
                            "actor",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "user",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="notifications",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(fields=["user", "-id"], name="notification_by_user")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="OptOut",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "subject",
                            models.CharField(
                                choices=[
                                    ("challenge", "Challenges and rematches"),
                                    ("turn", "Your turn, in a game that you do not have open"),
                                    ("tournament", "Tournament check-ins and rounds"),
                                    ("unlock", "Achievements and trophies"),
                                    ("club", "Your clubs, guilds and mentoring"),
                                    ("broadcast", "Your clubs' broadcasts"),
                                    ("lease", "Your leases, seats and places in a queue"),
                                    ("check-in mail", "Also a mail when check-in opens"),
                                ],
                                max_length=16,
                            ),
                        ),
                        (
                            "user",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="opt_outs",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(fields=("user", "subject"), name="one_opt_out")
                        ],
                    },
                ),
            ]
        )
    ]
