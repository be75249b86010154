// The offline page's Retry button. The page normally shows at the URL that failed, so it reloads.
// After a failed form it is at /offline/, so it goes back to the form. This script imports nothing,
// because the service worker caches only the files that the page names.

function retry() {
  if (location.pathname !== "/offline/") location.reload();
  else if (history.length > 1) history.back();
  else location.replace("/");
}

document.getElementById("retry").addEventListener("click", retry);
addEventListener("online", retry);
