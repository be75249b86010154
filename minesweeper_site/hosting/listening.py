"""Where the server listens, and how people reach it there."""

import errno
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.core.management import CommandError

_HOST_HINT = "Give --host one of this machine's addresses, or 0.0.0.0 for all of them."


@dataclass(frozen=True)
class Endpoint:
    ip: IPv4Address | IPv6Address
    port: int

    @classmethod
    def find(cls, host: str, port: int) -> "Endpoint":
        try:
            return cls(ip_address(host.strip("[]")), port)
        except ValueError:
            pass
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise CommandError(f"There is no host named {host!r}. {_HOST_HINT}") from None
        ips = [ip_address(address[0]) for *_, address in found]
        return cls(min(ips, key=lambda ip: ip.version), port)

    @property
    def local_ip(self) -> str:
        """An address to connect to, which 0.0.0.0 and :: are not."""
        if self.ip.is_unspecified:
            return "127.0.0.1" if self.ip.version == 4 else "::1"
        return str(self.ip)

    @property
    def url(self) -> str:
        host = self.local_ip if self.ip.version == 4 else f"[{self.local_ip}]"
        return f"http://{host}:{self.port}/"

    def greeting(self, public_url: str) -> str:
        if public_url:
            return f"Minesweeper is at {public_url}/, served from {self.url} (Ctrl+C stops it)"
        greeting = f"Minesweeper is at {self.url} (Ctrl+C stops it)"
        if self.ip.is_unspecified:
            greeting += (
                f"\nOthers on your network can use http://{socket.gethostname()}:{self.port}/, "
                "or this machine's IP address in place of its name."
            )
        return greeting

    def accepts_connections(self) -> bool:
        try:
            socket.create_connection((self.local_ip, self.port), timeout=1).close()
        except OSError:
            return False
        return True

    def require_free(self) -> None:
        """Granian would not notice: it shares a port with any other Granian, by SO_REUSEPORT."""
        try:
            with self._socket() as probe:
                probe.bind((str(self.ip), self.port))
                probe.listen()
        except OSError as error:
            raise CommandError(self._hint(error)) from None

    @contextmanager
    def reserved(self) -> Iterator[None]:
        """Make `require_free` fail for others even before our workers listen."""
        self.require_free()
        with self._socket() as holder:
            if sys.platform == "linux":  # elsewhere Granian itself binds, before any worker starts
                holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, True)
                holder.bind((str(self.ip), self.port))
                holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, False)
            yield

    def _socket(self) -> socket.socket:
        made = socket.socket(socket.AF_INET if self.ip.version == 4 else socket.AF_INET6)
        if sys.platform != "win32":  # where it would mean "take the port from its owner"
            made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        return made

    def _hint(self, error: OSError) -> str:
        if error.errno == errno.EADDRINUSE:
            return f"Port {self.port} is in use. Stop what is using it, or choose another --port."
        if error.errno == errno.EACCES:
            return f"You may not listen on port {self.port}. Choose a --port above 1023."
        return f"Cannot listen on {self.ip} ({error.strerror}). {_HOST_HINT}"
