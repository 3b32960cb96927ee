"""The admin's frame: its menu, and the first page."""
