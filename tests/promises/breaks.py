"""The one way to break a promise to programs: an upgrade step in CHANGELOG.md that names it.

    - Read `order` in place of `orderId` in a lease. <!-- breaks: GET /api/deck *orderId* -->

The name is the one that the failing test gives, or else the test's own. `*` stands for any text.
"""

import re
from pathlib import Path

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"
ADVICE = """Programs that follow the released docs would notice this. If users gain, add a line
under "### Upgrade steps" in CHANGELOG.md:  - What users must do. <!-- breaks: NAME -->
"""


def announced(changelog):
    sections = re.findall(r"(?ms)^### Upgrade steps$(.*?)(?=^#|\Z)", changelog)
    steps = [step for section in sections for step in re.split(r"(?m)^- ", section)[1:]]
    marker = r"<!-- breaks: (.+?) -->"
    told = [step for step in steps if re.sub(marker, "", step).strip()]
    return [name for step in told for name in re.findall(marker, step)]


def unannounced(breaks, changelog=None):
    names = announced(changelog or CHANGELOG.read_text())
    patterns = [re.escape(name).replace(r"\*", ".*") for name in names]
    return [each for each in breaks if not any(re.fullmatch(p, each) for p in patterns)]


def assert_announced(breaks):
    left = unannounced(sorted(set(breaks)))
    assert not left, ADVICE + "\n".join(left)
