"""Each is sent in the transaction that makes the change."""

from django.dispatch import Signal

# A member has made the RefundRequest `request`, for this `reason`.
refund_asked = Signal()
# The RefundRequest `request` needs no decision any more. Unless a refund settled it, `outcome`
# says why, in words for the member.
refund_request_closed = Signal()
# The `refund` is new, or has a new state.
refund_moved = Signal()
# Staff have made the `lease` so many `days` longer.
days_added = Signal()
