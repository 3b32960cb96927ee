from django.urls import include, path, re_path

from crosshoc_site.foundation.accounts import views

urlpatterns = [
    path("profile/", views.profile, name="profile"),
    path("signup/", views.SignupView.as_view(), name="account_signup"),
    path("email/", views.change_email, name="account_email"),
    path("verify/", views.verify_email, name="verify_email"),
    path("password/reset/", views.reset_password, name="account_reset_password"),
    re_path(
        r"^confirm-email/(?P<key>[-:\w]+)/$",
        views.ConfirmEmailView.as_view(),
        name="account_confirm_email",
    ),
    path("tokens/revoke/", views.revoke_tokens, name="revoke_tokens"),
    path("2fa/", include("allauth.mfa.urls")),
    path("", include("allauth.account.urls")),
]
