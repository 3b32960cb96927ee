from crosshoc_site.support.admin import inbox, shop

__all__ = ["inbox", "shop"]
