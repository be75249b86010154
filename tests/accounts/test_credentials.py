"""Changing a password or an email address, and resetting a password."""

import re
from smtplib import SMTPDataError

import pytest

from minesweeper_site.accounts.models import FailedMail
from minesweeper_site.accounts.services import reset_link
from tests.views.reading import words
from tests.visitors import PASSWORD, Visitor

NEW = "purple monkey dishwasher"
NEW_TWICE = {"new_password1": NEW, "new_password2": NEW}
SITE = "https://mines.example.com"


@pytest.fixture
def with_mail(settings):
    settings.MAIL_IS_CONFIGURED, settings.PUBLIC_URL = True, SITE


def works(password):
    return Visitor().sign_in("member", password).status_code == 302


def use(link, **fields):
    visitor = Visitor()
    opened = visitor.get(link.removeprefix(SITE), follow=True)
    return visitor.post(opened.request["PATH_INFO"], fields or NEW_TWICE)


def test_changing_the_password_signs_out_only_the_other_devices(member):
    elsewhere = Visitor()
    elsewhere.sign_in("member")
    response = member.post("/accounts/password/", {"old_password": PASSWORD, **NEW_TWICE})
    assert response.url == "/accounts/"
    assert (works(NEW), works(PASSWORD)) == (True, False)
    assert [each.get("/accounts/").status_code for each in (member, elsewhere)] == [200, 302]


@pytest.mark.parametrize(
    "fault",
    [
        {"old_password": "wrong"},
        {"new_password2": "something else"},
        {"new_password1": "password", "new_password2": "password"},
    ],
)
def test_a_refused_change_keeps_the_old_password(member, fault):
    fields = {"old_password": PASSWORD, **NEW_TWICE, **fault}
    assert member.post("/accounts/password/", fields).status_code == 400
    assert works(PASSWORD)


@pytest.mark.parametrize(
    ("email", "password", "status", "stored"),
    [
        ("new@example.com", PASSWORD, 302, "new@example.com"),
        ("", PASSWORD, 302, ""),
        ("new@example.com", "wrong", 400, "old@example.com"),
        ("new@example.com", "", 400, "old@example.com"),
        ("not an address", PASSWORD, 400, "old@example.com"),
    ],
)
def test_changing_the_email_takes_the_password(db, email, password, status, stored):
    member = Visitor.signed_in("member", email="old@example.com")
    response = member.post("/accounts/email/", {"email": email, "password": password})
    member.user.refresh_from_db()
    assert (response.status_code, member.user.email) == (status, stored)


def test_a_reset_by_mail_links_to_the_public_address_and_works_once(with_mail, guest, mailoutbox):
    Visitor.signed_in("member", email="me@example.com")
    guest.post("/accounts/reset/", {"email": "ME@example.com"}, HTTP_HOST="localhost")
    (mail,) = mailoutbox
    link = re.search(r"http\S+", mail.body)[0]
    assert (mail.to, link.startswith(f"{SITE}/accounts/reset/")) == (["me@example.com"], True)

    assert use(link, new_password1="short", new_password2="short").status_code == 400
    assert use(link).url == "/accounts/login/"
    again = use(link, new_password1=PASSWORD, new_password2=PASSWORD)
    assert (again.status_code, "no longer works" in words(again)) == (400, True)
    assert (works(NEW), works(PASSWORD)) == (True, False)


def test_a_reset_does_not_tell_whether_an_address_has_an_account(with_mail, guest, mailoutbox):
    Visitor.signed_in("gone", email="gone@example.com", is_active=False)
    for email in ("nobody@example.com", "gone@example.com"):
        response = guest.post("/accounts/reset/", {"email": email}, follow=True)
        assert "If an account has that address" in words(response)
    assert mailoutbox == []


def test_without_mail_the_page_says_to_ask_staff_whose_link_works(guest, mailoutbox):
    user = Visitor.signed_in("member", email="me@example.com").user
    assert "sends no email" in words(guest.text("/accounts/reset/"))
    assert guest.post("/accounts/reset/", {"email": user.email}).status_code == 400
    assert mailoutbox == []
    use(reset_link(user, SITE))
    assert works(NEW)


def test_a_reset_lifts_a_lock_out(guest, member):
    assert [guest.sign_in("member", "wrong").status_code for _ in range(5)][-1] == 429
    use(reset_link(member.user, SITE))
    assert works(NEW)


def test_the_page_for_a_new_password_names_the_account(member):
    page = Visitor().get(reset_link(member.user, ""), follow=True)
    assert "Choose a new password member" in words(page)
    assert re.search(r'autocomplete="username"\s+value="member"', page.text)


@pytest.mark.parametrize(
    "page",
    [
        "/accounts/signup/",
        "/accounts/password/",
        "/admin/password_change/",
        "/admin/accounts/user/add/",
        "reset link",
    ],
)
@pytest.mark.parametrize(
    ("first", "second", "faulty"),
    [("short", "short", "1"), (NEW, "another", "2"), ("short", "another", "12")],
)
def test_a_weak_password_is_the_first_fields_fault(staff, guest, page, first, second, faulty):
    visitor = guest if page == "/accounts/signup/" else staff
    if page == "reset link":
        page = staff.get(reset_link(staff.user, "")).url
    fields = {"username": "newcomer", "old_password": PASSWORD}
    for prefix in ("", "new_"):
        fields |= {f"{prefix}password1": first, f"{prefix}password2": second}
    html = visitor.post(page, fields).text
    assert "".join(re.findall(r'class="errorlist" id="id_\w*password(\d)_error"', html)) == faulty


def test_staff_cannot_read_a_reset_link_in_a_mail_servers_refusal(
    with_mail, guest, mailoutbox, monkeypatch
):
    def refuse(message):
        raise SMTPDataError(550, "Blocked: " + re.search(r"http\S+", message.body)[0])

    monkeypatch.setattr("django.core.mail.EmailMessage.send", refuse)
    Visitor.signed_in("chief", email="chief@example.com", is_superuser=True)
    guest.post("/accounts/reset/", {"email": "chief@example.com"})
    assert re.search(r"Blocked: \S+/accounts/reset/\w+/\[hidden]/", FailedMail.objects.get().reason)
