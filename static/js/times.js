// Rewrites <time> elements from the site's time zone into the reader's.
export function localiseTimes(within) {
  const { lang } = document.documentElement;
  // Prefer the reader's regional variant of the page's language, such as en-GB.
  const locale = navigator.languages.find((each) => each.startsWith(`${lang}-`)) ?? lang;
  for (const time of within.querySelectorAll("time[datetime]")) {
    const format = { dateStyle: "medium", timeStyle: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(locale, format);
  }
}
