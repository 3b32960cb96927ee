from deck.admin import concerns, credit, orders, payments

__all__ = ["concerns", "credit", "orders", "payments"]
