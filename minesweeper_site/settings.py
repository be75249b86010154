"""Nothing here needs editing: docs/settings.md lists the environment variables."""

from datetime import timedelta
from pathlib import Path

import django_stubs_ext
from django.http.request import split_domain_port
from django.utils.functional import lazy

from minesweeper_site import environment
from minesweeper_site.hosting import logs, static_headers

django_stubs_ext.monkeypatch()  # lets annotations such as ModelForm[User] run

# A wheel carries templates/ and static/ inside this package; a checkout keeps them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = environment.data_dir()
DEBUG = environment.choice("MINESWEEPER_DEBUG", "off", "on") == "on"
SECRET_KEY = lazy(environment.secret_key, str)(DATA_DIR)  # read, or made, when first needed
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

SITE_NAME = environment.site_name()
SIGNUP = environment.choice("MINESWEEPER_SIGNUP", "open", "invite", "closed")
GUESTS_MAY_PLAY = environment.choice("MINESWEEPER_GUESTS", "on", "rooms") == "on"
RATE_LIMITS = environment.choice("MINESWEEPER_RATE_LIMITS", "on", "off") == "on"
SPEED_LIMITS = environment.speed_limits()

INSTALLED_APPS = [
    "games",
    "games.demo",
    "games.rooms",
    "games.training",
    "games.uploads",
    "minesweeper_site.accounts",
    "minesweeper_site.hosting",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "template_partials.apps.SimpleAppConfig",  # its loader is set up in TEMPLATES
]

MIDDLEWARE = [
    "minesweeper_site.hosting.middleware.TrustedProxyMiddleware",
    "minesweeper_site.hosting.middleware.SecretAddressMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "minesweeper_site.hosting.middleware.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "minesweeper_site.accounts.middleware.PreferencesMiddleware",
    "minesweeper_site.accounts.guests.GuestMiddleware",
    "minesweeper_site.hosting.middleware.BodyLimitMiddleware",
    "minesweeper_site.hosting.middleware.TimeZoneMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "minesweeper_site.hosting.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "minesweeper_site.urls"
WSGI_APPLICATION = "minesweeper_site.wsgi.application"
CSRF_FAILURE_VIEW = "minesweeper_site.hosting.error_pages.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = None  # BodyLimitMiddleware has the limits, and counts files too
DATA_UPLOAD_MAX_NUMBER_FILES = 500
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

_CACHED_LOADER = (
    "minesweeper_site.common.template_loader.Loader",
    ["django.template.loaders.filesystem.Loader", "django.template.loaders.app_directories.Loader"],
)
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "OPTIONS": {
            "loaders": [("template_partials.loader.Loader", [_CACHED_LOADER])],
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "minesweeper_site.accounts.context.visitor",
                "minesweeper_site.hosting.context.site",
                "games.views.calls.calls",
            ],
            "libraries": {
                "icons": "minesweeper_site.common.icons",
                "slots": "minesweeper_site.common.slots",
            },
        },
    },
]

TIME_ZONE = environment.time_zone()
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español"), ("zh-hans", "简体中文")]
LANGUAGE_COOKIE_NAME = "minesweeper_language"
LOCALE_PATHS = [_PACKAGE / "locale"]

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [_ASSETS / "static"]
STORAGES = {"staticfiles": {"BACKEND": "minesweeper_site.hosting.storage.StaticStorage"}}
WHITENOISE_ADD_HEADERS_FUNCTION = static_headers.add_headers

# Accounts

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "goodbye"
SESSION_ENGINE = "minesweeper_site.accounts.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "minesweeper_site.accounts.sessions.AccountBackend",
]
PASSWORD_HASHERS = ["minesweeper_site.accounts.hashers.LeanArgon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "minesweeper_site.accounts.passwords.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]

# One name from one address, for a while: a classmate's typing locks nobody else out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_HANDLER = "minesweeper_site.accounts.lockout.WrongPasswords"
AXES_USERNAME_CALLABLE = "minesweeper_site.accounts.lockout.attempted_name"
AXES_CLIENT_IP_CALLABLE = "minesweeper_site.common.addresses.client_address"
AXES_LOCKOUT_CALLABLE = "minesweeper_site.accounts.lockout.locked_out"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True

# The public address

_public = environment.public_url()
PUBLIC_URL = _public.geturl() if _public else ""
LISTENS_ON = environment.text(environment.LISTENS_ON)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _public:
    ALLOWED_HOSTS.append(split_domain_port(_public.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
elif LISTENS_ON:
    ALLOWED_HOSTS = ["*"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")

TRUSTED_PROXIES = environment.trusted_proxies()
# No header has this name: the middleware fills it in from a trusted proxy's.
SECURE_PROXY_SSL_HEADER = ("minesweeper.proxied_scheme", "https")
# Only a trusted proxy can tell us that a request came by HTTPS; without one a redirect would loop.
if _public and _public.scheme == "https" and TRUSTED_PROXIES:
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, _public.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains, and preloading, would bind sites that are not this one.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Mail, used only to reset passwords

_mail = environment.mail_server()
MAIL_IS_CONFIGURED = _mail is not None
if _mail and _public:
    EMAIL_HOST, EMAIL_PORT = _mail["host"], _mail["port"]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail["user"], _mail["password"]
    EMAIL_USE_SSL, EMAIL_USE_TLS = _mail["ssl"], _mail["tls"]
    EMAIL_TIMEOUT = 10
    DEFAULT_FROM_EMAIL = environment.mail_sender() or f"noreply@{_public.hostname}"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": logs.SecretHidingFormatter,
            "fmt": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "plain",
            "filters": [logs.without_traceback],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},  # a refused move is not news
        "psycopg.pool": {"level": "ERROR"},  # an outage is logged once, where it refuses a request
    },
}
