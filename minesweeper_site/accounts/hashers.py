import threading

from django.contrib.auth.hashers import Argon2PasswordHasher

_hashing = threading.Lock()  # a worker has about one core, so two at once only take more memory


class LeanArgon2PasswordHasher(Argon2PasswordHasher):
    """Argon2id at OWASP's 9 MiB setting: Django's 100 MiB would double a worker's memory."""

    memory_cost = 9 * 1024
    time_cost = 4
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        with _hashing:
            return super().encode(password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        with _hashing:
            return super().verify(password, encoded)
