"""The help page, the shop's policies, conversations with staff, and a customer's page."""
