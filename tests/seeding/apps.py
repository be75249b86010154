from django.apps import AppConfig

from tests.seeding import next_random


class SeedingConfig(AppConfig):
    name = "tests.seeding"

    def ready(self):
        from games.services import daily, solver_calls
        from games.training.services import puzzles

        for module in (daily, puzzles, solver_calls):
            module.SystemRandom = next_random
