import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Feedback",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("idea", "An idea"),
                            ("problem", "Something is broken"),
                            ("lease", "A lease or payment"),
                            ("other", "Something else"),
                        ],
                        default="idea",
                        max_length=10,
                    ),
                ),
                ("message", models.TextField(max_length=4000)),
                (
                    "email",
                    models.EmailField(
                        blank=True,
                        help_text="If you would like an answer.",
                        max_length=254,
                        verbose_name="mail address",
                    ),
                ),
                ("is_handled", models.BooleanField(default=False, verbose_name="handled")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "feedback",
            },
        ),
    ]
