import multiprocessing
import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, call_command
from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from minesweeper_site import environment


class Command(BaseCommand):
    help = "Migrate, prepare the static files and serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=min(os.cpu_count() or 1, 4))

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        call_command("collectstatic", interactive=False, verbosity=0)
        connections.close_all()
        if host != "127.0.0.1":
            os.environ[environment.ANY_HOST] = "1"
        os.environ["MINESWEEPER_DEBUG"] = "off"
        multiprocessing.set_start_method("spawn", force=True)
        self.stdout.write(f"Minesweeper is at http://{host}:{port}/ (Ctrl+C stops it)")
        self.stdout.flush()
        Granian(
            "minesweeper_site.wsgi:application",
            address=host,
            port=port,
            interface=Interfaces.WSGI,
            workers=workers,
            blocking_threads=4,
            backpressure=1024,
            websockets=False,
            respawn_failed_workers=True,
            log_level=LogLevels.warning,
        ).serve()
