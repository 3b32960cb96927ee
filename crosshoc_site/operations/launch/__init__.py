"""The admin's launch checklist. `checklist.py` lists the checks, and each gives a `Result`."""
