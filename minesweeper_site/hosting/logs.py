import logging
import re

_SECRETS = (
    # A password reset link, in a request's path or in its referrer.
    re.compile(r"(/accounts/reset/[^/\s]+/)[^/\s]+"),
    # PostgreSQL quotes the row that it refused, which may be a session or an account.
    re.compile(r"(DETAIL:\s+(?:Key \(.*?\)=|Failing row contains )).*"),
)


class SecretHidingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in _SECRETS:
            text = secret.sub(r"\1[hidden]", text)
        return text


def without_traceback(record: logging.LogRecord) -> bool:
    """For what is the client's doing: any scanner could fill the log with these."""
    if record.name.startswith("django.security."):
        record.exc_info = None
    return True
