from deck.admin import codes, credit, downloads, leases, offers, orders, payments, problems, units

__all__ = [
    "codes",
    "credit",
    "downloads",
    "leases",
    "offers",
    "orders",
    "payments",
    "problems",
    "units",
]
