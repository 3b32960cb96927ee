from deck.admin import credit, orders, payments, problems

__all__ = ["credit", "orders", "payments", "problems"]
