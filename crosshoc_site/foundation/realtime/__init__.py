"""Pushing changes to open pages over WebSockets, and knowing who is connected."""
