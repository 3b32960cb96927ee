"""Importing a curator's file. importer.py joins the stages, and docs/importing.md has the rules."""
