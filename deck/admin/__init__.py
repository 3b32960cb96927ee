from deck.admin import credit, downloads, offers, orders, payments, problems, units

__all__ = ["credit", "downloads", "offers", "orders", "payments", "problems", "units"]
