"""The shop: quotes, the cart, orders, payments, leases, shared seats and store credit."""
