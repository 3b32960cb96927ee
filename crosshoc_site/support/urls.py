from django.contrib import admin
from django.urls import path, re_path
from django.views.generic import RedirectView

from crosshoc_site.support import views
from crosshoc_site.support.admin.customers import customer

urlpatterns = [
    path("support", views.support, name="support"),
    re_path("^(?P<slug>terms|privacy|refunds)$", views.policy, name="policy"),
    path("feedback", views.feedback, name="feedback"),
    path("messages", views.thread_list, name="threads"),
    path("messages/<int:thread_id>", views.thread, name="thread"),
    path("deck/orders/<uuid:order_id>/write", views.write_about_order, name="write_about_order"),
    path("admin/customers/<int:user_id>/", admin.site.admin_view(customer), name="customer"),
    # Staff's bookmarks. Each piece of feedback kept its id when it became a thread.
    re_path(
        r"^admin/support/feedback/(?P<page>(?:[0-9]+/change/)?)$",
        RedirectView.as_view(url="/admin/support/thread/%(page)s"),
    ),
]
