from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from django.conf import settings

from crosshoc_site.operations.launch import (
    files,
    leftovers,
    mail,
    mail_server,
    policies,
    shop,
    site,
    stripe_key,
    webhook,
)
from crosshoc_site.operations.launch.results import Result


@dataclass(frozen=True)
class Check:
    group: str
    title: str
    run: Callable[[], Result]
    is_for_store: bool = False
    # It runs in a thread of its own, so it must leave the database alone.
    uses_network: bool = False


CHECKS = [
    Check("Content", "Shop details", shop.details),
    Check("Content", "Games to lease", shop.games, is_for_store=True),
    Check("Content", "Search", shop.search, is_for_store=True),
    Check("Content", "Policies", policies.check),
    Check("Content", "Demo content", leftovers.samples),
    Check("Mail", "Mail server", mail_server.check, uses_network=True),
    Check("Mail", "Sender", mail.sender),
    Check("Mail", "Mail worker", mail.worker),
    Check("Mail", "Failed mail", mail.failures),
    Check("Payments", "Stripe key", stripe_key.check, is_for_store=True, uses_network=True),
    Check("Payments", "Webhook endpoint", webhook.endpoint, is_for_store=True, uses_network=True),
    Check("Payments", "Webhook secret", webhook.secret, is_for_store=True),
    Check("Payments", "Test payments", leftovers.test_payments, is_for_store=True),
    Check("Site", "Public address", site.address),
    Check("Site", "Files", files.check),
    Check("Site", "Last backup", site.backup),
]


def run(*, with_network: bool) -> dict[Check, Result | None]:
    """None for a check that was not run. Those that wait for other servers wait side by side."""
    checks = [check for check in CHECKS if settings.HAS_STORE or not check.is_for_store]
    with ThreadPoolExecutor() as pool:
        asked = {c: pool.submit(c.run) for c in checks if c.uses_network and with_network}
        results = {check: None if check.uses_network else check.run() for check in checks}
        return results | {check: answer.result() for check, answer in asked.items()}
