"""A Python process beside a real site, for arranging what no page offers, such as a later hour."""

import json
import subprocess
import sys

LOOP = """
import json, sys, django
django.setup()
from datetime import timedelta
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.background.call_stack import on_a_large_stack
from neocrush.matches.models import Match
for line in sys.stdin:
    answer = None
    on_a_large_stack(exec)(json.loads(line), globals())
    print(json.dumps(answer, default=str), flush=True)
"""


class Shell:
    def __init__(self, environment):
        self._process = subprocess.Popen(
            [sys.executable, "-c", LOOP],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, code):
        """Return what the code leaves in `answer`."""
        self._process.stdin.write(json.dumps(code) + "\n")
        self._process.stdin.flush()
        return json.loads(self._process.stdout.readline())

    def close(self):
        self._process.communicate(timeout=30)
