from django.urls import path, re_path

from crosshoc_site.support import views

urlpatterns = [
    path("support", views.support, name="support"),
    re_path("^(?P<slug>terms|privacy|refunds)$", views.policy, name="policy"),
    path("feedback", views.feedback, name="feedback"),
]
