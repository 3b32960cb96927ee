from deck.models.carts import CartLine
from deck.models.credit import CreditEntry
from deck.models.leases import DefaultAccess, Lease, Seat
from deck.models.orders import Concern, Order, OrderLine, OrderStatus, Provider, Renewal
from deck.models.payments import Dispute, Payment, Refund
from deck.models.records import Done, StripeCustomer, TrialSession

__all__ = [
    "CartLine",
    "Concern",
    "CreditEntry",
    "DefaultAccess",
    "Dispute",
    "Done",
    "Lease",
    "Order",
    "OrderLine",
    "OrderStatus",
    "Payment",
    "Provider",
    "Refund",
    "Renewal",
    "Seat",
    "StripeCustomer",
    "TrialSession",
]
