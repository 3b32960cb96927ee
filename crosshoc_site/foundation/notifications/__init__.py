"""Telling a member something, by the bell in the top bar or by mail."""
