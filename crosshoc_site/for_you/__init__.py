"""Recommendations for a member. They draw on wishes, leases and reviews, and so on three apps."""
