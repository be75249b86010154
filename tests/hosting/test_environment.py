import pytest
from django.core.exceptions import ImproperlyConfigured

from minesweeper_site import environment
from tests.servers import Server


def read_everything(folder):
    environment.refuse_misspelt_names()
    environment.database(folder)
    environment.public_url()
    environment.trusted_proxies()
    environment.mail_server()
    environment.speed_limits()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@localhost/mines"),
        ("DATABASE_URL", "postgres://me:hunter2@localhost"),
        ("DATABASE_URL", "postgres://me:hunter2/x@localhost/mines"),
        ("DATABASE_URL", "hunter2"),
        ("MINESWEEPER_DURABILITY", "lots"),
        ("MINESWEEPER_PUBLIC_URL", "https://example.org/mines"),
        ("MINESWEEPER_PUBLIC_URL", "https://example.org:port"),
        ("MINESWEEPER_PUBLIC_URL", "https://*.example.org"),
        ("MINESWEEPER_TRUSTED_PROXY", "yes"),
        ("MINESWEEPER_EMAIL_URL", "imap://me:hunter2@localhost"),
        ("MINESWEEPER_EMAIL_URL", "smtp://me:hunter2@localhost"),  # with no public URL
        ("MINESWEEPER_SPEED_LIMITS", "huge=3"),
        ("MINESWEEPER_RATE_LIMIT", "off"),
        ("MINESWEEPER_DATADIR", "/tmp"),
    ],
)
def test_a_mistaken_setting_is_named_and_its_password_is_not(monkeypatch, tmp_path, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        read_everything(tmp_path)
    assert "hunter2" not in str(refusal.value)


def test_names_that_a_container_platform_sets_are_no_mistake(monkeypatch):
    monkeypatch.setenv("MINESWEEPER_PORT", "tcp://10.0.0.11:8000")
    monkeypatch.setenv("MINESWEEPER_SERVICE_HOST", "10.0.0.11")
    assert environment.refuse_misspelt_names() is None


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("https://Mines.Example.org:443/", "https://mines.example.org"),
        ("http://[::1]:8080", "http://[::1]:8080"),
    ],
)
def test_the_public_url_becomes_an_origin(monkeypatch, given, origin):
    monkeypatch.setenv("MINESWEEPER_PUBLIC_URL", given)
    assert environment.public_url().geturl() == origin


def test_options_in_the_database_url_win(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "postgres://localhost/mines?connect_timeout=9")
    assert environment.database(tmp_path)["OPTIONS"]["connect_timeout"] == 9


def test_an_emptied_secret_key_is_refused(tmp_path):
    (tmp_path / "secret_key").touch()
    with pytest.raises(ImproperlyConfigured, match="is empty"):
        environment.secret_key(tmp_path)


@pytest.mark.slow
def test_a_command_that_keeps_no_data_makes_no_folder_and_no_key(tmp_path):
    server = Server(tmp_path)
    server.command("analyse", "-", input="2x2x1\n1#\n##\n", check=True)
    assert list(tmp_path.iterdir()) == []
    server.command("migrate", check=True)
    assert (tmp_path / "data").stat().st_mode & 0o777 == 0o700
