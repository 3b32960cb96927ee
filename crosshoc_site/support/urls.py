from django.urls import path

from crosshoc_site.support import views

urlpatterns = [
    path("support", views.support, name="support"),
    path("feedback", views.feedback, name="feedback"),
]
