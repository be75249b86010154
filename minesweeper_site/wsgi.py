import os

from django.core.wsgi import get_wsgi_application

from minesweeper_site import environment

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "minesweeper_site.settings")
environment.is_serving = True

application = get_wsgi_application()
