from django.urls import path

from crosshoc_site.privacy import views

urlpatterns = [
    path("export/", views.export_account, name="export_account"),
    path("delete/", views.delete_account, name="delete_account"),
]
