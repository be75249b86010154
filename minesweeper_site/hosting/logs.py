import logging
import re

from minesweeper_site.accounts.secret_addresses import hide_secrets

# PostgreSQL quotes the row that it refused, which may be a session or an account.
_QUOTED_ROW = re.compile(r"(DETAIL:\s+(?:Key \(.*?\)=|Failing row contains )).*")


class SecretHidingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _QUOTED_ROW.sub(r"\1[hidden]", hide_secrets(super().format(record)))


def without_traceback(record: logging.LogRecord) -> bool:
    """Drop the traceback of a client's own mistake, or any scanner could fill the log."""
    if record.name.startswith("django.security."):
        record.exc_info = None
    return True
