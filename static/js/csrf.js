// Signing in changes the token, also for pages that are already open, so read it each time.
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}

// Posts with the token. A sign-in in another tab can overtake the request, which then leaves with
// a cookie that does not match. The server refuses it unread, so it is sent again.
export async function post(url, request) {
  const token = csrfToken();
  const headers = { ...request.headers, "X-CSRFToken": token };
  const reply = await fetch(url, { ...request, method: "POST", headers });
  return reply.status === 403 && token !== csrfToken() ? post(url, request) : reply;
}
