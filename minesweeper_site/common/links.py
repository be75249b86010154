"""The address by which other devices reach the site, and QR codes."""

import os
from functools import lru_cache
from ipaddress import IPv4Address, ip_address, ip_network
from typing import NamedTuple

import ifaddr
import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.safestring import SafeString

# Homes and schools use the first two. The third is more often a container's.
_LIKELIEST_FIRST = [ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "0.0.0.0/0")]


class Site(NamedTuple):
    url: str
    reaches_others: bool


@lru_cache(maxsize=128)
def qr_code(link: str) -> SafeString:
    code = segno.make_qr(link, error="m")
    return SafeString(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))


def site_for_others(request: HttpRequest) -> Site:
    if settings.PUBLIC_URL:
        return Site(settings.PUBLIC_URL.rstrip("/"), reaches_others=True)
    name, port = split_domain_port(request.get_host())
    # A name by which this browser came from elsewhere is known to work, also into a container.
    host = network_host(settings.LISTENS_ON) if _is_only_here(name) else name
    site = f"{request.scheme}://{host or name}{f':{port}' if port else ''}"
    return Site(site, reaches_others=host is not None)


def _is_only_here(host: str) -> bool:
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def is_in_container() -> bool:
    """Our Docker image says so. A container's own addresses are of no use outside it."""
    return bool(os.environ.get("IN_CONTAINER"))


def network_host(listens_on: str) -> str | None:
    """None if the server listens on loopback only, or no address on a network is known."""
    if not listens_on or (address := ip_address(listens_on)).is_loopback:
        return None
    if not address.is_unspecified:
        return f"[{address}]" if address.version == 6 else str(address)
    if is_in_container():
        return None
    own = [IPv4Address(each.ip) for a in ifaddr.get_adapters() for each in a.ips if each.is_IPv4]
    usable = [each for each in own if not (each.is_loopback or each.is_link_local)]
    return next((str(each) for net in _LIKELIEST_FIRST for each in usable if each in net), None)
