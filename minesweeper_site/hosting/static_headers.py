from wsgiref.headers import Headers


def add_headers(headers: Headers, path: str, url: str) -> None:
    """Let the service worker control the whole site, and not only the folder that it is in."""
    if "/js/service-worker." in url:
        headers["Service-Worker-Allowed"] = "/"
