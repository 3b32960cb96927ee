from typing import Any

from django.core.management import BaseCommand, CommandError

from crosshoc_site.foundation.web.refusals import Unavailable
from deck.reconciling import reconcile_everything


class Command(BaseCommand):
    help = "Asks Stripe about every order that is waiting, and applies any event that was missed."

    def handle(self, **options: Any) -> None:
        try:
            orders, events = reconcile_everything()
        except* Unavailable as failures:
            raise CommandError(
                "Stripe did not answer for everything. Run this again."
            ) from failures
        self.stdout.write(f"Orders checked: {orders:,}. Missed events applied: {events:,}.")
