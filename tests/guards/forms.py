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
        self.filled_in = set()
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
        if tag != "button" and said.get("type") not in ("hidden", "submit"):
            self.filled_in.add(len(self.found) - 1)
        sample = SAMPLES.get(said.get("type"), "Some words")
        if sample is not None and said["name"] != "csrfmiddlewaretoken":
            is_needed = "required" in said and tag != "select"
            self.found[-1][2].setdefault(said["name"], said.get("value") or sample * is_needed)

    def posted_with_input(self):
        """The address and fields of each that is more than a button."""
        chosen = (self.found[index] for index in self.filled_in)
        return [(action, fields) for method, action, fields in chosen if method == "POST"]


class AsShown(HTMLParser):
    """What a browser sends for the form that holds a certain field, if nobody touches it."""

    def __init__(self, page, holding):
        super().__init__()
        self._forms, self._open, self._is_single = [], None, False
        self.feed(page)
        self.fields = next((form for form in self._forms if holding in form), None)

    def handle_starttag(self, tag, attributes):
        said = dict(attributes)
        name, kind = said.get("name"), said.get("type")
        if tag == "form":
            self._forms.append({})
        elif tag == "option" and self._open:
            chosen = self._forms[-1][self._open]
            if self._is_single and ("selected" in said or not chosen):
                chosen[:] = [said["value"]]
            elif "selected" in said:
                chosen.append(said["value"])
        elif not (self._forms and name) or kind in ("file", "submit"):
            return
        elif tag in ("select", "textarea"):
            self._open, self._is_single = name, "multiple" not in said
            self._forms[-1][name] = [""] if tag == "textarea" else []
        elif tag == "input" and (kind not in ("checkbox", "radio") or "checked" in said):
            self._forms[-1][name] = [said.get("value", "on" if kind == "checkbox" else "")]

    def handle_data(self, text):
        if self._open and self.lasttag == "textarea":
            self._forms[-1][self._open] = [text.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None


def edit_form(answer):
    return AsShown(answer.text, holding="seen").fields
