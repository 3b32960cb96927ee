from django.dispatch import Signal

trophy_awarded = Signal()
"""Sent with `trophy`, inside the transaction that stores it."""
