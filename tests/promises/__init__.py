"""What the release promised: its programs keep working, and what it stored keeps opening."""
