from django.dispatch import Signal

guest_signed_in = Signal()
"""A guest has signed up or in. Sent with `guest` and `member`, before the guest is deleted."""
