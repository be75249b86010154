"""Where the server listens, and how people reach it there."""

import errno
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.core.management import CommandError

from minesweeper_site.common.links import is_in_container, network_host
from minesweeper_site.common.names import site_name

SECONDS_UNREAD = 30  # after which Linux drops a client that takes nothing of what it was sent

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
    def url(self) -> str:
        """The URL, with an address that can be connected to in place of 0.0.0.0 or ::."""
        if self.ip.version == 4:
            host = "127.0.0.1" if self.ip.is_unspecified else str(self.ip)
        else:
            host = "[::1]" if self.ip.is_unspecified else f"[{self.ip}]"
        return f"http://{host}:{self.port}/"

    def url_for_others(self, public_url: str) -> str | None:
        """None if only this machine can reach the site, or the address cannot be known."""
        if public_url:
            return f"{public_url}/"
        host = network_host(str(self.ip))
        return host and f"http://{host}:{self.port}/"

    def greeting(self, public_url: str) -> str:
        if public_url:
            return f"{site_name()} is at {public_url}/, served from {self.url} (Ctrl+C stops it)"
        if self.ip.is_unspecified and is_in_container():
            return (
                f"{site_name()} is on port {self.port} of its container. "
                "Open it by the machine's address, and the port that you published."
            )
        greeting = f"{site_name()} is at {self.url} (Ctrl+C stops it)"
        if not self.ip.is_unspecified:
            return greeting
        if others := self.url_for_others(""):
            return f"{greeting}\nOther devices on your network can open {others}"
        return f"{greeting}\nThis machine is on no network, so no other device can reach it yet."

    def listen(self) -> socket.socket:
        try:
            listener = socket.create_server(
                (str(self.ip), self.port),
                family=socket.AF_INET if self.ip.version == 4 else socket.AF_INET6,
                dualstack_ipv6=str(self.ip) == "::" and socket.has_dualstack_ipv6(),
            )
        except OSError as error:
            raise CommandError(self._hint(error)) from None
        # Each connection inherits these.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * SECONDS_UNREAD)
        return listener

    def _hint(self, error: OSError) -> str:
        if error.errno == errno.EADDRINUSE:
            return f"Port {self.port} is in use. Stop what is using it, or choose another --port."
        if error.errno == errno.EACCES:
            return f"You may not listen on port {self.port}. Choose a --port above 1023."
        return f"Cannot listen on {self.ip} ({error.strerror}). {_HOST_HINT}"
