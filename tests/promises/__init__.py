"""What the release promised: its programs keep working, and what it stored keeps opening."""

import pytest

pytest.register_assert_rewrite("tests.promises.release")
