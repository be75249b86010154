// Asks the device to keep its screen on. Only a site on HTTPS, or on this machine, can ask.

// The browser lets the lock go whenever the page is hidden, and may refuse it on a low battery.
const ask = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});

ask();
document.addEventListener("visibilitychange", ask);
addEventListener("click", ask, { once: true }); // Safari can want a tap first
