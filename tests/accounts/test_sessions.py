"""The prepared look-ups behind each request must end a session wherever Django's own would."""

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from minesweeper_site.accounts.models import User
from minesweeper_site.common import prepared

ENDINGS = {
    "expired": lambda: Session.objects.update(expire_date=timezone.now()),
    "removed": lambda: Session.objects.all().delete(),
    "deactivated": lambda: User.objects.update(is_active=False),
    "deleted": lambda: User.objects.all().delete(),
    "new password": lambda: User.objects.update(password="!"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_session_ends(member, ending):
    assert member.get("/accounts/").status_code == 200
    ENDINGS[ending]()
    assert member.get("/accounts/").url.startswith("/accounts/login/")


def test_a_prepared_look_up_reads_what_the_orm_reads(member):
    User.objects.update(preferences={"theme": "dark"}, is_hidden=True)
    found, expected = prepared.find(User, member.user.pk), User.objects.get()
    for field in User._meta.concrete_fields:
        assert repr(field.value_from_object(found)) == repr(field.value_from_object(expected))
