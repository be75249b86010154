// The server writes moments in UTC. The browser knows the reader's own time.
export function localiseTimes(within) {
  for (const time of within.querySelectorAll("time[datetime]")) {
    const format = { dateStyle: "medium", timeStyle: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, format);
  }
}
