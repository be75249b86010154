"""Sends mail from background threads.

So a slow mail server delays no request, and response times do not reveal who has an account.
"""

import logging
from concurrent.futures import ThreadPoolExecutor

from django.core.mail import EmailMessage
from django.db import transaction
from django.utils import timezone

from minesweeper_site.accounts.models import FailedMail, User
from minesweeper_site.accounts.secret_addresses import hide_secrets
from minesweeper_site.common.threads import release_connection

SENDERS = ThreadPoolExecutor(4, "mail")

logger = logging.getLogger(__name__)


def send_soon(user: User, subject: str, body: str) -> None:
    SENDERS.submit(_deliver, user.pk, EmailMessage(subject, body, to=[user.email]))


def _deliver(user_id: int, message: EmailMessage) -> None:
    reason = ""
    try:
        message.send()
    except Exception as error:  # the request is over, so record the failure for staff
        reason = " ".join(f"{type(error).__name__}: {error}".replace("\0", "").split())
        reason = hide_secrets(reason)  # a spam filter may quote the link, and staff read this
        logger.error("A password reset mail was not sent. %s", reason)
    try:
        with transaction.atomic():
            FailedMail.objects.filter(user=user_id).delete()
            if reason:
                FailedMail.objects.create(user_id=user_id, failed_at=timezone.now(), reason=reason)
    finally:
        release_connection()
