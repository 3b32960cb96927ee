from django.urls import path

from neocrush.events import views

urlpatterns = [
    path("events", views.event_list, name="events"),
    path("events/<int:event_id>", views.event_page, name="event"),
]
