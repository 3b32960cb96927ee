import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models


def carry_over(apps: Apps, schema_editor: object) -> None:
    apps.get_model("deck", "Lease").objects.update(usable_until=models.F("ends_at"))
    apps.get_model("deck", "Order").objects.exclude(status__in=["new", "open"]).update(sync_at=None)


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0003_discovery"),
        ("deck", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="payment",
            options={"ordering": ["paid_at", "id"]},
        ),
        migrations.RemoveIndex(
            model_name="order",
            name="order_unfinished",
        ),
        migrations.AddField(
            model_name="lease",
            name="is_reminded",
            field=models.BooleanField(default=False, verbose_name="reminded"),
        ),
        migrations.AddField(
            model_name="lease",
            name="is_revoked",
            field=models.BooleanField(default=False, verbose_name="revoked"),
        ),
        migrations.AddField(
            model_name="lease",
            name="is_suspended",
            field=models.BooleanField(default=False, verbose_name="suspended"),
        ),
        migrations.AddField(
            model_name="lease",
            name="usable_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="order",
            name="attempt",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="order",
            name="auto_renew",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="order",
            name="credit_cents",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="order",
            name="customer_id",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="order",
            name="is_from_cart",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="order",
            name="is_live",
            field=models.BooleanField(default=False, verbose_name="real money"),
        ),
        migrations.AddField(
            model_name="order",
            name="renewal",
            field=models.CharField(
                choices=[
                    ("none", "Prepaid"),
                    ("on", "Renews"),
                    ("past_due", "Renewal failed"),
                    ("stopping", "Will not renew"),
                    ("stopped", "Stopped"),
                ],
                default="none",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="subscription_id",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="order",
            name="sync_at",
            field=models.DateTimeField(default=django.utils.timezone.now, null=True),
        ),
        migrations.AddField(
            model_name="payment",
            name="dispute",
            field=models.CharField(
                blank=True,
                choices=[("open", "Open"), ("won", "Won"), ("lost", "Lost")],
                max_length=4,
            ),
        ),
        migrations.AddField(
            model_name="payment",
            name="is_held",
            field=models.BooleanField(default=False, verbose_name="held"),
        ),
        migrations.AddField(
            model_name="payment",
            name="refunded_cents",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="payment",
            name="refunding_cents",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="payment",
            name="revoked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="trialsession",
            name="renewing_stopped_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="order",
            name="provider",
            field=models.CharField(
                choices=[("test", "Test checkout"), ("stripe", "Stripe")], max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="order",
            name="status",
            field=models.CharField(
                choices=[
                    ("new", "New"),
                    ("open", "Open"),
                    ("processing", "Processing"),
                    ("paid", "Paid"),
                    ("expired", "Expired"),
                    ("failed", "Failed"),
                    ("review", "Needs review"),
                ],
                default="new",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="payment",
            name="payment_intent",
            field=models.CharField(blank=True, db_index=True, max_length=255),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(
                condition=models.Q(("is_reminded", False)),
                fields=["ends_at"],
                name="lease_to_remind",
            ),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(
                condition=models.Q(("sync_at__isnull", False)), fields=["sync_at"], name="order_due"
            ),
        ),
        migrations.AddConstraint(
            model_name="order",
            constraint=models.CheckConstraint(
                condition=models.Q(("credit_cents__lte", models.F("total_cents"))),
                name="credit_within_total",
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="renews_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="trialsession",
            name="is_cancelled",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(carry_over, migrations.RunPython.noop),
        migrations.AlterField(
            model_name="lease",
            name="usable_until",
            field=models.DateTimeField(),
        ),
        migrations.CreateModel(
            name="CartLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("months", models.PositiveSmallIntegerField()),
                ("copies", models.PositiveSmallIntegerField()),
                ("shown_monthly_price", models.PositiveSmallIntegerField()),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cart_lines",
                        to="catalog.game",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cart_lines",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("user", "game"), name="in_cart_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Concern",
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
                        choices=[
                            ("mismatch", "Payment differs from the order"),
                            ("asked", "Refund asked for"),
                            ("failed", "Refund failed"),
                            ("dispute", "Dispute"),
                        ],
                        max_length=10,
                    ),
                ),
                ("key", models.CharField(max_length=300)),
                ("details", models.TextField()),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="raised"),
                ),
                ("closed_at", models.DateTimeField(null=True, verbose_name="closed")),
                ("answer", models.TextField(blank=True)),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="concerns",
                        to="deck.order",
                    ),
                ),
                (
                    "payment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="concerns",
                        to="deck.payment",
                    ),
                ),
            ],
            options={
                "verbose_name": "order to review",
                "verbose_name_plural": "review queue",
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("order", "kind", "key"), name="concern_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="CreditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("cents", models.IntegerField()),
                ("balance_cents", models.PositiveIntegerField()),
                ("note", models.CharField(max_length=200)),
                ("key", models.CharField(max_length=200, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "order",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="credit_entries",
                        to="deck.order",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="credit_entries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "credit entry",
                "verbose_name_plural": "store credit",
                "constraints": [
                    models.UniqueConstraint(fields=("user", "number"), name="credit_in_sequence"),
                    models.CheckConstraint(
                        condition=models.Q(("cents", 0), _negated=True), name="credit_moves"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="DefaultAccess",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "access_url",
                    models.CharField(
                        blank=True,
                        max_length=1000,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^(?!javascript|vbscript|data|file)[a-z][a-z0-9+.-]*://\\S+\\Z",
                                message="Enter an address such as https://example.org/play or steam://run/10.",
                            )
                        ],
                        verbose_name="link",
                    ),
                ),
                ("access_instructions", models.TextField(blank=True, verbose_name="instructions")),
            ],
            options={
                "verbose_name": "default access",
                "verbose_name_plural": "default access",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_default_access")
                ],
            },
        ),
        migrations.CreateModel(
            name="Done",
            fields=[
                ("key", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Refund",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("amount_cents", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "To be sent"),
                            ("sent", "Sent"),
                            ("refused", "Refused"),
                        ],
                        default="waiting",
                        max_length=7,
                    ),
                ),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "payment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="refunds",
                        to="deck.payment",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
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
                ("number", models.PositiveSmallIntegerField()),
                ("token", models.CharField(blank=True, max_length=43)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lease_seats",
                        to="catalog.game",
                    ),
                ),
                (
                    "holder",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats_held",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats_given",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("owner", "game", "number"), name="lease_seat_once"
                    ),
                    models.UniqueConstraint(
                        fields=("owner", "game", "holder"), name="one_seat_a_friend"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("token", ""), _negated=True),
                        fields=("token",),
                        name="seat_token_once",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("number__range", (2, 9))), name="seat_2_to_9"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="StripeCustomer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_live", models.BooleanField()),
                ("customer_id", models.CharField(max_length=255)),
                ("email", models.CharField(blank=True, max_length=254)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("user", "is_live"), name="one_customer")
                ],
            },
        ),
    ]
