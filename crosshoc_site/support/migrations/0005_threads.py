from django.conf import settings
from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    """Feedback is renamed, so that each row keeps its id and its history in the admin."""

    dependencies = [
        ("deck", "0009_requests_and_added_days"),
        ("support", "0004_terms_in_any_currency"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RenameModel("Feedback", "Thread"),
        migrations.AlterModelOptions(
            "thread",
            {
                "ordering": ["-updated_at", "-id"],
                "permissions": [
                    ("view_order_thread", "Can view conversation about an order"),
                    ("change_order_thread", "Can change conversation about an order"),
                ],
                "verbose_name": "conversation",
            },
        ),
        migrations.AlterField(
            "thread",
            "user",
            models.ForeignKey(
                settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="threads"
            ),
        ),
        migrations.AlterField(
            "thread", "email", models.EmailField("mail address", blank=True, max_length=254)
        ),
        migrations.AlterField(
            "thread", "created_at", models.DateTimeField("begun", default=timezone.now)
        ),
        migrations.AddField(
            "thread",
            "subject",
            models.CharField(default="", max_length=100),
            preserve_default=False,
        ),
        migrations.AddField(
            "thread",
            "order",
            models.ForeignKey("deck.order", models.CASCADE, null=True, related_name="threads"),
        ),
        migrations.AddField(
            "thread", "lines", models.ManyToManyField("deck.orderline", related_name="+")
        ),
        migrations.AddField(
            "thread",
            "refund_request",
            models.OneToOneField(
                "deck.refundrequest", models.CASCADE, null=True, related_name="thread"
            ),
        ),
        migrations.AddField(
            "thread",
            "state",
            models.CharField(
                choices=[
                    ("waiting", "Waiting for staff"),
                    ("replied", "Answered"),
                    ("closed", "Closed"),
                ],
                db_index=True,
                default="waiting",
                max_length=7,
            ),
        ),
        migrations.AddField("thread", "is_unread", models.BooleanField(default=False)),
        migrations.AddField(
            "thread", "updated_at", models.DateTimeField("last message", default=timezone.now)
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("customer", "Customer"), ("staff", "Staff"), ("note", "Note")],
                        max_length=8,
                    ),
                ),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
                    ),
                ),
                (
                    "refund",
                    models.ForeignKey("deck.refund", models.SET_NULL, null=True, related_name="+"),
                ),
                (
                    "thread",
                    models.ForeignKey("support.thread", models.CASCADE, related_name="messages"),
                ),
            ],
            options={"ordering": ["id"]},
        ),
    ]
