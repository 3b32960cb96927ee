from django.dispatch import Signal

attendance_changed = Signal()
"""Somebody has connected or left. Sent with `places`, such as {"watching.<game>"}."""

outage_ended = Signal()
"""The first heartbeat after a gap in those of all processes has been recorded."""
