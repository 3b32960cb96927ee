from django.dispatch import Signal

member_blocked = Signal()
"""Sent with `user_id` and `other_id`, inside the transaction that stores the block."""
