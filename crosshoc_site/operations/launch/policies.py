import re
from difflib import SequenceMatcher
from importlib import import_module

from django.conf import settings
from django.urls import reverse

from crosshoc_site.operations.launch.results import Link, Result, failed, passed
from crosshoc_site.support.models import Policy

# What a released migration wrote never changes, so it is the one record of the samples.
SAMPLES = import_module("crosshoc_site.support.migrations.0003_policies").POLICIES
# Changing a name or a sentence does not make a sample the shop's own.
STILL_THE_SAMPLE = 0.9
PLACEHOLDER = re.compile(
    r"\[[^\W\d][^\]\n]{3,60}\](?!\()|\{\{[^}\n]{1,60}\}\}|\b(?:TODO|TBD|X{4,})\b"
    r"|(?i:\blorem ipsum\b|\bexample\.(?:com|net|org)\b)"
)


def check() -> Result:
    texts = dict(Policy.objects.values_list("slug", "text"))
    faults = [
        f"{title}: {fault}."
        for slug, (title, sample) in SAMPLES.items()
        if (settings.HAS_STORE or slug != "refunds")
        if (fault := _fault(texts.get(slug, ""), sample))
    ]
    if faults:
        return failed(
            " ".join(faults),
            "Write your own. The samples only describe the software, and are no legal advice.",
            Link("Policies", reverse("admin:support_policy_changelist")),
        )
    return passed("Each has been rewritten, and has no placeholder.")


def _fault(text: str, sample: str) -> str:
    if not text.strip():
        return "empty"
    if SequenceMatcher(None, text.split(), sample.split()).ratio() >= STILL_THE_SAMPLE:
        return "still the sample text"
    if found := PLACEHOLDER.search(text):
        return f"has the placeholder “{found[0]}”"
    return ""
