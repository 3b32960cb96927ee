"""The help page, the shop's policies, and members' feedback."""
