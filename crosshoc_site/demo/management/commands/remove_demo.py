from typing import Any

from django.core.management import BaseCommand

from crosshoc_site.demo.removal import remove_demo


class Command(BaseCommand):
    help = "Deletes the sample games, reviews, club, event and logins, and all test leases."

    def handle(self, **options: Any) -> None:
        for kind, count in remove_demo().items():
            self.stdout.write(f"Removed {kind}: {count}")
