"""A stateful stand-in for Stripe on loopback, for the real SDK to be driven against.

It proves only our reading of Stripe's API. account.py is the state and what happens to it, api.py
the routes, and server.py the socket, idempotency keys and faults.
"""
