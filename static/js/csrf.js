// Signing in changes the token, also for pages that are already open, so read it each time.
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}
