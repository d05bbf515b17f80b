// Keeps one stream of updates open. Each connection starts with the whole fight, so nothing is ever missed.

const SILENCE = 12_000; // over two heartbeats
const LONGEST_WAIT = 4_000;

export function follow(base, { onLive, onState }) {
  let source, timer, pause;
  let failures = 0;
  let ended = false;

  function stop() {
    clearTimeout(timer);
    source?.close();
  }

  function expect() {
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE);
  }

  function end(why) {
    ended = true;
    stop();
    onState("closed", why);
  }

  function lost() {
    stop();
    onState("offline", pause);
    timer = setTimeout(connect, Math.min(LONGEST_WAIT, 250 * 2 ** failures++));
  }

  // An EventSource does not tell why it was refused.
  async function askWhy() {
    const reply = await fetch(`${base}/log`).catch(() => null);
    if (![401, 403, 404, 410].includes(reply?.status)) return;
    end(base.startsWith("/seat/")
      ? "This seat has been revoked, or its fight deleted. Ask the game master for a new code."
      : "This page no longer has the fight. Open the link that hiptoss serve printed.");
  }

  function connect() {
    stop();
    // A browser allows only six connections to a server, so a tab that nobody sees gives up its own.
    if (ended || document.hidden) return;
    source = new EventSource(`${base}/stream?lean`);
    source.addEventListener("live", (event) => {
      failures = 0;
      pause = undefined;
      expect();
      onLive(event.data);
      onState("online");
    });
    source.addEventListener("beat", expect);
    source.addEventListener("paused", (event) => {
      pause = event.data;
      lost();
    });
    source.addEventListener("closed", (event) => end(event.data));
    source.addEventListener("error", ({ target }) => {
      if (target.readyState === EventSource.CLOSED) askWhy();
      lost();
    });
    expect();
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", () => ended || lost());
  addEventListener("pagehide", stop);
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
  return connect;
}
