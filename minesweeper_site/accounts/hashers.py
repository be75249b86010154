from django.contrib.auth.hashers import Argon2PasswordHasher


class LeanArgon2PasswordHasher(Argon2PasswordHasher):
    """Argon2id at OWASP's 19 MiB setting: Django's 100 MiB would double a worker's memory."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
