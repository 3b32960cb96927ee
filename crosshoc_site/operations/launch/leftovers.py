"""What trying the site out leaves behind."""

from django.conf import settings

from crosshoc_site.demo.removal import samples_left
from crosshoc_site.operations.launch.results import Result, failed, passed
from deck.models import Order, Provider


def samples() -> Result:
    left = ", ".join(f"{kind} ({count:,})" for kind, count in samples_left().items() if count)
    remove = (
        "Run `crosshoc remove_demo`. It deletes the demo's logins, so first make an account of "
        "your own with `crosshoc createsuperuser`."
    )
    if settings.DEMO:
        finding = "The site runs as a demo." + (f" It has sample {left}." if left else "")
        return failed(finding, f"Restart it without `--demo`, which `make run` adds. {remove}")
    if left:
        return failed(f"The site still has sample {left}.", remove)
    return passed("No samples are left.")


def test_payments() -> Result:
    """Orders under a Stripe test key need no step, since a live key closes them."""
    if settings.TEST_PAYMENTS:
        return failed(
            "The test checkout is switched on. Without a Stripe key, it gives leases away.",
            "Restart the site without `--demo` and `CROSSHOC_TEST_PAYMENTS`.",
        )
    if count := Order.objects.filter(provider=Provider.TEST).count():
        finding = f"Orders from the test checkout are left: {count:,}."
        return failed(finding, "Run `crosshoc remove_demo`, which deletes them and their leases.")
    return passed("The test checkout is off, and has left no orders.")
