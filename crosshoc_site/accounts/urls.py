from django.urls import include, path

from crosshoc_site.accounts import views

urlpatterns = [
    path("profile/", views.profile, name="profile"),
    path("signup/", views.SignupView.as_view(), name="account_signup"),
    path("", include("allauth.account.urls")),
]
