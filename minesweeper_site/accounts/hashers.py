from django.contrib.auth.hashers import Argon2PasswordHasher


class LeanArgon2PasswordHasher(Argon2PasswordHasher):
    """Argon2id at OWASP's 9 MiB setting: Django's 100 MiB would double a worker's memory."""

    memory_cost = 9 * 1024
    time_cost = 4
    parallelism = 1
