from deck.admin import codes, credit, downloads, offers, orders, payments, problems, units

__all__ = ["codes", "credit", "downloads", "offers", "orders", "payments", "problems", "units"]
