"""Signals that a member leaves or a club closes. Both are sent under the club's lock."""

from django.dispatch import Signal

member_leaving = Signal()
"""Sent with `membership`, before it is deleted or becomes a ban."""

club_closing = Signal()
"""Sent with `club`, before it is deleted."""
