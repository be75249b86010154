"""Reset mail through a real SMTP server on loopback."""

import re
import smtplib
import socket
import ssl
import subprocess
from contextlib import ExitStack
from email import message_from_bytes, policy
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.browser.programs import required
from tests.hosting.databases import query
from tests.hosting.playing import eventually
from tests.servers import ROOT, Caller, free_port
from tests.visitors import PASSWORD

# aiosmtpd does not count TLS from the first byte as TLS, and warns of the password.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:aiosmtpd", "ignore:Session.login_data")

SECRET = "p/a#s?s:w@rd%"
LOGIN = f"post:{quote(SECRET, safe='')}"
ADDRESS = "ada@example.org"


class Postbox:
    def __init__(self):
        self.letters, self.is_full = [], False

    async def handle_DATA(self, server, session, envelope):
        if self.is_full:
            return "552 Mailbox full"
        self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


def check_login(server, session, envelope, mechanism, given):
    is_right = (given.login, given.password) == (b"post", SECRET.encode())
    return AuthResult(success=is_right, handled=False)


def new_authority(folder):
    """By the manual's steps. Returns the folder that holds what they made."""
    required("openssl")
    steps = re.search(r"```sh\n(.*?)```", (ROOT / "docs/mail.md").read_text(), re.S)[1]
    steps = steps.replace("DNS:mail.example.org", "DNS:mail.example.org, IP:127.0.0.1")
    subprocess.run(["sh", "-ec", steps], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return new_authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture
def mail_server(authority):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(authority / "mail.pem", authority / "mail.key")
    guarded = {"authenticator": check_login, "auth_required": True}
    kinds = {
        "STARTTLS": {"tls_context": context, "require_starttls": True, **guarded},
        "TLS": {"ssl_context": context, "auth_require_tls": False, **guarded},
        "plain": {},
    }
    with ExitStack() as cleanup:

        def start(kind):
            controller = Controller(Postbox(), "127.0.0.1", free_port(), **kinds[kind])
            controller.start()
            cleanup.callback(controller.stop)
            return controller.handler, controller.port

        yield start


@pytest.fixture
def site_with(sites, authority):
    def start(url, *, trusts=authority):
        server = sites.prepared(
            MINESWEEPER_EMAIL_URL=url,
            MINESWEEPER_PUBLIC_URL="http://mines.example.org",
            MINESWEEPER_SITE_NAME="Club Ñandú",
            SSL_CERT_FILE=str(trusts / "authority.pem"),
        ).start()
        fields = {"password1": PASSWORD, "password2": PASSWORD, "email": ADDRESS}
        Caller(server).begin("/accounts/signup/", username="Ada", **fields)
        return server

    return start


def ask_for_link(server, headers=None):
    caller = Caller(server)
    return caller.get(caller.begin("/accounts/reset/", headers=headers, email=ADDRESS)).text


def failures(server):
    return [reason for (reason,) in query(server, "SELECT reason FROM accounts_failedmail")]


@pytest.mark.parametrize(
    ("kind", "url", "language", "subject"),
    [
        ("STARTTLS", f"smtp://{LOGIN}@127.0.0.1:PORT", "en", "Reset your Club Ñandú password"),
        ("TLS", f"smtps://{LOGIN}@127.0.0.1:PORT", "es", "Restablece tu contraseña de Club Ñandú"),
        ("plain", "smtp://127.0.0.1:PORT?tls=false", "zh", "重置你在“Club Ñandú”的密码"),
    ],
    ids=["STARTTLS", "TLS", "plain"],
)
def test_a_link_arrives_in_the_players_language_and_works(
    mail_server, site_with, kind, url, language, subject
):
    postbox, port = mail_server(kind)
    server = site_with(url.replace("PORT", str(port)))
    ask_for_link(server, {"Accept-Language": language})
    (letter,) = eventually(lambda: postbox.letters)
    assert (letter["Subject"], letter["To"]) == (subject, ADDRESS)
    link = re.search(r"http://mines\.example\.org(\S+)", letter.get_content())[1]
    assert Caller(server).get(link).status == 302


def test_the_manuals_authority_passes_the_strict_checks_of_python_3_13(mail_server, authority):
    _, port = mail_server("TLS")
    context = ssl.create_default_context(cafile=authority / "authority.pem")
    context.verify_flags |= ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    with smtplib.SMTP_SSL("127.0.0.1", port, "localhost", context=context) as connection:
        assert ("DNS", "mail.example.org") in connection.sock.getpeercert()["subjectAltName"]


def test_staff_see_a_refusal_until_a_mail_to_that_player_goes_through(mail_server, site_with):
    postbox, port = mail_server("STARTTLS")
    server = site_with(f"smtp://{LOGIN}@127.0.0.1:{port}")
    postbox.is_full = True
    assert "Look in spam, or ask the staff" in ask_for_link(server)
    eventually(lambda: failures(server))

    server.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    server.command("createsuperuser", "--noinput", "--username=admin", check=True)
    staff = Caller(server)
    staff.begin("/accounts/login/", username="admin", password=PASSWORD)
    assert "1 reset link could not be sent" in staff.get("/admin/").text
    assert re.search("Ada.*Mailbox full", staff.get("/admin/accounts/failedmail/").text)
    assert "Mailbox full" in server.log.read_text()

    postbox.is_full = False
    ask_for_link(server)
    eventually(lambda: postbox.letters and not failures(server))


@pytest.mark.parametrize("fault", ["Authentication", "certificate"])
def test_a_wrong_password_or_certificate_is_named_and_sends_nothing(
    mail_server, site_with, tmp_path, fault
):
    postbox, port = mail_server("STARTTLS")
    if fault == "certificate":
        server = site_with(f"smtp://{LOGIN}@127.0.0.1:{port}", trusts=new_authority(tmp_path))
    else:
        server = site_with(f"smtp://post:hunter2@127.0.0.1:{port}")
    ask_for_link(server)
    (reason,) = eventually(lambda: failures(server))
    assert (fault in reason, postbox.letters) == (True, [])
    assert "hunter2" not in reason + server.log.read_text()


def test_a_player_is_answered_while_the_mail_server_still_hangs(site_with):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        server = site_with(f"smtp://127.0.0.1:{silent.getsockname()[1]}")
        assert "Look in spam, or ask the staff" in ask_for_link(server)
        silent.settimeout(30)
        connection, _ = silent.accept()
        with connection:
            assert failures(server) == []  # it has not given up yet
    assert "Disconnected" in eventually(lambda: failures(server))[0]
