"""The rules of Neo Crush, free of Django, clocks and I/O. docs/rules.md has them in words."""
