// Loads the page again once the server has something else to say. While the server is down, this page stays.

const STILL_WAITING = [423, 429, 502, 504]; // the last two are from a proxy that cannot reach the server

setInterval(async () => {
  const reply = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (reply && !STILL_WAITING.includes(reply.status)) location.reload();
}, 1_500);
