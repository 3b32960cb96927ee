"""The sample games, reviews and club that `serve --demo` adds, and their removal."""
