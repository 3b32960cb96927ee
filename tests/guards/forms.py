"""Finding a page's forms, filled in well enough that most would be accepted."""

from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from tests import PASSWORD

SAMPLES = {"email": "a@example.org", "password": PASSWORD, "number": "2"}
SAMPLES |= {"datetime-local": "2027-01-01T10:00", "checkbox": "on", "file": None}


class Forms(HTMLParser):
    def __init__(self, address, page):
        super().__init__()
        self.address, self.found, self._select = address, [], None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        said = dict(attributes)
        if tag == "form":
            action = urlsplit(urljoin(self.address, said.get("action", ""))).path
            self.found.append((said.get("method", "get").upper(), action, {}))
        elif self.found and tag == "option" and self._select:
            fields = self.found[-1][2]
            if "selected" in said or not fields[self._select]:
                fields[self._select] = said.get("value", "")
        elif self.found and tag in ("input", "textarea", "select", "button") and "name" in said:
            self._add(tag, said)

    def _add(self, tag, said):
        self._select = said["name"] if tag == "select" else None
        sample = SAMPLES.get(said.get("type"), "Some words")
        if sample is not None and said["name"] != "csrfmiddlewaretoken":
            is_needed = "required" in said and tag != "select"
            self.found[-1][2].setdefault(said["name"], said.get("value") or sample * is_needed)
