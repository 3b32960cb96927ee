"""Members and guests: the User model, signing in, API tokens and the profile."""
