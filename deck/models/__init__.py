from deck.models.carts import CartLine
from deck.models.codes import DiscountCode
from deck.models.credit import CreditEntry
from deck.models.leases import DefaultAccess, Lease, LeaseSeat
from deck.models.orders import Order, OrderLine, OrderProblem, OrderStatus, Provider, Renewal
from deck.models.payments import Dispute, Payment, Refund, RefundRequest
from deck.models.records import ProcessedEvent, StripeCustomer, TrialSession
from deck.models.stock import Download, Hold, Loan, Offer, Unit

__all__ = [
    "CartLine",
    "CreditEntry",
    "DefaultAccess",
    "DiscountCode",
    "Dispute",
    "Download",
    "Hold",
    "Lease",
    "LeaseSeat",
    "Loan",
    "Offer",
    "Order",
    "OrderLine",
    "OrderProblem",
    "OrderStatus",
    "Payment",
    "ProcessedEvent",
    "Provider",
    "Refund",
    "RefundRequest",
    "Renewal",
    "StripeCustomer",
    "TrialSession",
    "Unit",
]
