"""Finding games by name. finder.py is the way in, and docs/search.md explains the method."""
