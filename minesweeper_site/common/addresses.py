"""Who a request comes from."""

from functools import lru_cache
from ipaddress import ip_address, ip_network

from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """What limits count against. An IPv6 client owns a whole /64, so that counts as one."""
    address = str(request.META.get("REMOTE_ADDR", ""))
    return _owner_of_ipv6(address) if ":" in address else address


@lru_cache(maxsize=1024)
def _owner_of_ipv6(address: str) -> str:
    plain = plain_address(address)
    return str(ip_network((plain, 64), strict=False)[0]) if ":" in plain else plain


@lru_cache(maxsize=1024)
def plain_address(text: str) -> str:
    """Empty for what is no address. A server listening on :: sees 1.2.3.4 as ::ffff:1.2.3.4."""
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return ""
    return str(getattr(address, "ipv4_mapped", None) or address)
