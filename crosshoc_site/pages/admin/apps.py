from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "crosshoc_site.pages.admin.site.AdminSite"
