"""The product's addresses, and an empty view to compare its pages with."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from crosshoc_site import urls


def empty(request: HttpRequest) -> HttpResponse:
    return HttpResponse()


urlpatterns = [*urls.urlpatterns, path("empty", empty)]
