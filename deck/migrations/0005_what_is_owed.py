from typing import Any

from django.db import migrations
from django.db.models import F, Q
from django.db.models.functions import Greatest


def fill(apps: Any, schema_editor: Any) -> None:
    payments = apps.get_model("deck", "Payment").objects
    # A lost dispute used to count as the loss of all that was left.
    payments.filter(dispute="lost").update(
        lost_cents=Greatest(F("amount_cents") - F("refunded_cents"), 0)
    )
    stopped = Q(revoked_at__isnull=False) | Q(dispute="open")
    for payment in payments.filter(stopped, amount_cents__gt=0).iterator():
        # Staff who closed a failed refund were told to pay the member another way.
        if not payment.concerns.filter(kind="failed", closed_at__isnull=False).exists():
            payment.leases.update(owed_from=_stopped_at(payment))
    for request in apps.get_model("deck", "Concern").objects.filter(kind="asked").iterator():
        request.lines.set(request.order.lines.all())


def _stopped_at(payment: Any) -> Any:
    dispute = payment.concerns.filter(kind="dispute").order_by("id").first()
    if payment.dispute and dispute:
        return dispute.created_at
    return payment.revoked_at or payment.paid_at


class Migration(migrations.Migration):
    dependencies = [("deck", "0004_refunds_by_line")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
