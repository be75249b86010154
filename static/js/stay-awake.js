// Asks the device to keep its screen on. This works only on HTTPS and localhost.

// The browser lets the lock go whenever the page is hidden, and may refuse it on a low battery.
const ask = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});

ask();
document.addEventListener("visibilitychange", ask);
addEventListener("click", ask, { once: true }); // Safari can want a tap first
