// Signing in changes the token, also for pages that are already open, so it is read afresh.
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}
