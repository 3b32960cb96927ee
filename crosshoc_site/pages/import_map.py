"""Maps each script's plain address to its hashed one.

Django's manifest storage does not rewrite ES module imports, so the browser is told instead.
"""

import json
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from hashlib import sha256

from csp.decorators import csp_update
from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.templatetags.static import static
from django.utils.safestring import SafeString, mark_safe

View = Callable[[HttpRequest], HttpResponseBase]


@cache
def import_map() -> SafeString:
    root = settings.ASSETS_DIR / "static"
    names = sorted(path.relative_to(root).as_posix() for path in root.glob("js/**/*.js"))
    return mark_safe(json.dumps({"imports": {f"/static/{name}": static(name) for name in names}}))


def allow_import_map(get_response: View) -> View:
    """Middleware that lets this one inline script through the CSP, by its hash."""
    digest = b64encode(sha256(import_map().encode()).digest()).decode()
    allowing: View = csp_update({"script-src": f"'sha256-{digest}'"})(get_response)
    return allowing
