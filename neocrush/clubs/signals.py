"""Both are sent inside the transaction that holds the club's lock."""

from django.dispatch import Signal

member_leaving = Signal()
"""Sent with `membership`, before it is deleted or becomes a ban."""

club_closing = Signal()
"""Sent with `club`, before it is deleted."""
