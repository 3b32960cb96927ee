"""Every setting, read from the environment. docs/running.md lists the variables."""

from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF, UNSAFE_INLINE
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from crosshoc_site import environment as env
from crosshoc_site.foundation.web.currencies import CURRENCIES
from crosshoc_site.operations import logs

# Lets annotations such as ModelAdmin[Game] run.
django_stubs_ext.monkeypatch()

DEBUG = env.switch("CROSSHOC_DEBUG", default=False)
DATA_DIR = env.data_dir()
ASSETS_DIR = env.ASSETS_DIR
SECRET_KEY = env.text("CROSSHOC_SECRET_KEY") or env.secret_key(DATA_DIR)
RATE_LIMITS = env.switch("CROSSHOC_RATE_LIMITS", default=True)
DEMO = env.switch("CROSSHOC_DEMO", default=False)
_only = env.text("CROSSHOC_ONLY").lower()
if _only not in ("", "store", "neo-crush"):
    raise ImproperlyConfigured("Set CROSSHOC_ONLY to store or neo-crush, or unset it for both.")
HAS_STORE, HAS_NEO_CRUSH = _only != "neo-crush", _only != "store"

TEST_PAYMENTS = DEMO or env.switch("CROSSHOC_TEST_PAYMENTS", default=False)
STRIPE_SECRET_KEY = env.text("STRIPE_SECRET_KEY")
STRIPE_WEBHOOK_SECRET = env.text("STRIPE_WEBHOOK_SECRET")
STRIPE_API_BASE = env.text("STRIPE_API_BASE").rstrip("/")
STRIPE_IS_LIVE = STRIPE_SECRET_KEY.startswith(("sk_live_", "rk_live_"))
if STRIPE_SECRET_KEY and not STRIPE_SECRET_KEY.startswith(("sk_", "rk_")):
    raise ImproperlyConfigured(
        "STRIPE_SECRET_KEY must be a secret key, which starts with sk_ or rk_."
    )
if TEST_PAYMENTS and STRIPE_IS_LIVE:
    raise ImproperlyConfigured(
        "Test payments give leases away, so they cannot run beside a live Stripe key. "
        "Drop --demo and CROSSHOC_TEST_PAYMENTS, or unset STRIPE_SECRET_KEY."
    )

STRIPE_TAX = env.switch("CROSSHOC_STRIPE_TAX", default=False)
CURRENCY = env.text("CROSSHOC_CURRENCY", "usd").lower()
if CURRENCY not in CURRENCIES:
    raise ImproperlyConfigured(f"Set CROSSHOC_CURRENCY to one of: {', '.join(sorted(CURRENCIES))}.")

STUN_URLS = env.voice_servers("CROSSHOC_STUN_URLS", "stun")
TURN_URLS = env.voice_servers("CROSSHOC_TURN_URLS", "turn")
TURN_SECRET = env.text("CROSSHOC_TURN_SECRET")
if TURN_URLS and not TURN_SECRET:
    raise ImproperlyConfigured("TURN needs CROSSHOC_TURN_SECRET, its server's static-auth-secret.")

PROVIDER_API_BASE = env.text("CROSSHOC_PROVIDER_API_BASE").rstrip("/")
MESSAGE_API_BASE = env.text("CROSSHOC_MESSAGE_API_BASE").rstrip("/")

METRICS_TOKEN = env.text("CROSSHOC_METRICS_TOKEN")
LOG_REQUESTS = env.switch("CROSSHOC_LOG_REQUESTS", default=False)

INSTALLED_APPS = [
    "crosshoc_site.operations",
    "crosshoc_site.foundation.web",
    "crosshoc_site.foundation.shop",
    "crosshoc_site.foundation.accounts",
    "crosshoc_site.foundation.realtime",
    "crosshoc_site.foundation.notifications",
    "crosshoc_site.foundation.background",
    "crosshoc_site.support",
    "crosshoc_site.for_you",
    "crosshoc_site.demo",
    "catalog",
    "catalog.lists",
    "deck",
    "reviews",
    "neocrush.clubs",
    "neocrush.matches",
    "neocrush.chat",
    "neocrush.ranked",
    "neocrush.tournaments",
    "neocrush.solo",
    "neocrush.rewards",
    "neocrush.activities",
    "neocrush.events",
    "neocrush.achievements",
    "neocrush.dares",
    "neocrush.outreach",
    "neocrush.play",
    "neocrush.pages",
    "crosshoc_site.pages.admin.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
    "django_tasks_db",
    "ninja",
]

MIDDLEWARE = [
    "crosshoc_site.operations.monitoring.observe_requests",
    "catalog.browse.page_cache.cache_visitors_lists",
    "deck.middleware.attach_deck",
    "crosshoc_site.operations.monitoring.admit_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "crosshoc_site.pages.import_map.allow_import_map",
    "crosshoc_site.foundation.web.freshness.never_store_personal_pages",
    "crosshoc_site.foundation.web.resending.do_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "crosshoc_site.foundation.web.limits.say_when_to_retry",
    "crosshoc_site.api.explain_wrong_method",
    "crosshoc_site.pages.halves.leave_out_a_half",
    "crosshoc_site.pages.errors.RefusalPages",
]

ROOT_URLCONF = "crosshoc_site.urls"
FORM_RENDERER = "crosshoc_site.foundation.web.forms.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "crosshoc_site.foundation.web.templatetags.ui",
                "crosshoc_site.foundation.web.templatetags.constants",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "crosshoc_site.pages.shell.shell",
                "neocrush.home.context_processors.page_frame",
            ],
        },
    },
    {
        # Only for the catalog's lists and cards, where Django's engine is too slow.
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS_DIR / "templates/catalog/lists"],
        "OPTIONS": {
            "environment": "catalog.jinja.environment",
            "trim_blocks": True,
            "lstrip_blocks": True,
        },
    },
]

TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
USE_I18N = False

# Addresses and headers

SITE_URL = env.site_url()
ALLOWED_HOSTS = [split_domain_port(urlsplit(SITE_URL).netloc)[0], "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "crosshoc_site.pages.errors.unproven_form"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SITE_URL.startswith("https://")
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if SESSION_COOKIE_SECURE else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = env.switch("CROSSHOC_HSTS_SUBDOMAINS", default=True)
SECURE_HSTS_PRELOAD = SECURE_HSTS_INCLUDE_SUBDOMAINS
_STRIPE_PAGES = ["https://checkout.stripe.com", "https://billing.stripe.com"]
_STRIPE_PAGES += [STRIPE_API_BASE] if STRIPE_API_BASE else []
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "script-src": [SELF],
        # Hues, star fills and bar widths arrive as custom properties in style attributes.
        "style-src-attr": [UNSAFE_INLINE],
        # Imported games keep their covers' https addresses.
        "img-src": [SELF, "https:", "data:"],
        "base-uri": [NONE],
        # Browsers hold the redirect after a form to this, too.
        "form-action": [SELF, *_STRIPE_PAGES],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
MAX_BODY_BYTES = 32 * 2**20

# Storage

DATABASES = {"default": env.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.redis_url()
_MEMORY_CACHE = {
    "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
    # A count that is pushed out starts afresh.
    "OPTIONS": {"MAX_ENTRIES": 20_000},
}
_REDIS_CACHE = {
    "BACKEND": "crosshoc_site.foundation.web.shared_cache.SharedCache",
    "LOCATION": REDIS_URL,
}
_OBJECT_CACHE = {"BACKEND": "crosshoc_site.foundation.web.caches.ObjectCache"}
CACHES = {
    "default": _REDIS_CACHE if REDIS_URL else _MEMORY_CACHE,
    # For values that are checked against a version in the database, and so can never be stale.
    "local": _OBJECT_CACHE | {"LOCATION": "local", "OPTIONS": {"MAX_ENTRIES": 20_000}},
    "counts": _OBJECT_CACHE
    | {"LOCATION": "counts", "TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 5000}},
    "vectors": _OBJECT_CACHE | {"LOCATION": "vectors", "TIMEOUT": None},
    "pages": _OBJECT_CACHE | {"LOCATION": "pages", "OPTIONS": {"MAX_ENTRIES": 500}},
}

TASKS = {
    "default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": ["default", "imports"]}
}

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
MEDIA_URL = "/media/"
MEDIA_ROOT = DATA_DIR / "uploads"
STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "crosshoc_site.foundation.files.storage.Folder"},
    "staticfiles": {"BACKEND": "crosshoc_site.server.static_files.HashedFiles"},
}
BUCKET = env.bucket()
if BUCKET:
    STORAGES["bucket"] = {"BACKEND": "crosshoc_site.foundation.files.bucket.Bucket"}
    STORAGES["default"] = STORAGES["bucket"] | {"OPTIONS": {"folder": MEDIA_ROOT.name}}

# Mail is queued with the change that causes it; the task worker hands it to EMAIL_URL.

_mail = env.mail_server()
EMAIL_BACKEND = "crosshoc_site.foundation.notifications.mail.QueueBackend"
# Mail holds links that open accounts, so only a site on its owner's own machine prints it.
EMAIL_IS_PRINTED = not _mail and env.is_loopback(SITE_URL)
EMAIL_IS_SET_UP = bool(_mail) or EMAIL_IS_PRINTED
EMAIL_DELIVERY_BACKEND = (
    "django.core.mail.backends.console.EmailBackend"
    if EMAIL_IS_PRINTED
    else "crosshoc_site.foundation.notifications.mail.SmtpBackend"
)
EMAIL_DOMAIN = env.mail_domain(SITE_URL)
globals().update(_mail)
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = env.text("CROSSHOC_FROM_EMAIL", "Crosshoc <crosshoc@localhost>")

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ["UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword"]
]
AUTH_PASSWORD_VALIDATORS += [{"NAME": "crosshoc_site.foundation.accounts.revoking.OnNewPassword"}]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "crosshoc_site.foundation.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "change_password": "crosshoc_site.foundation.accounts.forms.ChangePasswordForm",
    "login": "crosshoc_site.foundation.accounts.forms.LoginForm",
    "signup": "crosshoc_site.foundation.accounts.forms.SignupForm",
}
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
# Sign-up takes an address that another account has, and so never gives that away.
ACCOUNT_PREVENT_ENUMERATION = "strict"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
# foundation/web/limits.py has them, where a refusal keeps the form and says how long to wait.
ACCOUNT_RATE_LIMITS = False
MFA_FORMS = {
    "activate_totp": "crosshoc_site.foundation.accounts.two_factors.ActivateForm",
    "authenticate": "crosshoc_site.foundation.accounts.two_factors.AuthenticateForm",
    "reauthenticate": "crosshoc_site.foundation.accounts.two_factors.ReauthenticateForm",
}
MFA_ADAPTER = "crosshoc_site.foundation.accounts.two_factors.MFAAdapter"
# One period either way, for a phone whose clock is a little off.
MFA_TOTP_TOLERANCE = 1
# An address is verified only before paying, and two factors should not have to wait for that.
MFA_ALLOW_UNVERIFIED_EMAIL = True

LOGGING = logs.configuration(env.log_format(), log_requests=LOG_REQUESTS)
