"""Everything that talks to Stripe. No other module imports its SDK."""
