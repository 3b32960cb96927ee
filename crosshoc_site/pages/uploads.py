from django.conf import settings
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.static import serve

from crosshoc_site.pages.shell import ONE_YEAR

# Nothing else among the uploads is public. No file's name is longer, and a bucket would refuse one.
PICTURE = r"media/(?P<path>(?:[\w-]{1,40}/){0,3}[\w-]{1,100}\.webp)"


@require_safe
@cache_control(public=True, max_age=ONE_YEAR, immutable=True)
def upload(request: HttpRequest, path: str) -> HttpResponseBase:
    """From the data folder. Each is a small picture that we made, under a name never used again."""
    try:
        return serve(request, path, document_root=str(settings.MEDIA_ROOT))
    except (OSError, ValueError) as error:
        raise Http404 from error
