// Keeps one stream of updates open. Each connection starts with the whole fight, so nothing is ever missed.

const SILENCE = 12_000; // over two heartbeats
const LONGEST_WAIT = 4_000;
const MAX_NEWER_TABS = 3;
const HELD_BACK = "The table answers, but its updates do not arrive. If it is behind a proxy or a tunnel, the game master has to turn off its buffering.";
const NOT_REACHED = "The proxy cannot reach the table. The game master has to start it, or correct the proxy's port. This page will catch up by itself.";

export function follow(base, { onLive, onState }) {
  let source, timer, pause;
  let failures = 0;
  let ended = false;
  let heard = false; // from this connection
  const tabs = new BroadcastChannel("tabs");
  const thisTab = Math.random();
  const newerTabs = new Set();

  // A browser allows only six connections to a server, so a tab that nobody sees gives up its own.
  // A seat has to know when it is asked, and keeps it until several other tabs have been used.
  const rests = () => document.hidden && (!base.startsWith("/seat/") || newerTabs.size >= MAX_NEWER_TABS);

  function stop() {
    clearTimeout(timer);
    source?.close();
  }

  function expect() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (!heard) askWhy(HELD_BACK);
      lost();
    }, SILENCE);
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
  async function askWhy(ifItAnswers) {
    const reply = await fetch(`${base}/log`).catch(() => null);
    const said = reply?.status === 400 ? await reply.json().catch(() => ({})) : {};
    const fault = reply?.ok ? ifItAnswers : [502, 504].includes(reply?.status) ? NOT_REACHED : said.error;
    if (fault && !heard && !ended) onState("offline", (pause = fault));
    if (![401, 403, 404, 410].includes(reply?.status)) return;
    end(base.startsWith("/seat/")
      ? "This seat has been revoked, or its fight deleted. Ask the game master for a new code."
      : "This page no longer has the fight. Open the link that hiptoss printed when it started.");
  }

  function connect() {
    stop();
    if (ended || rests()) return;
    heard = false;
    source = new EventSource(`${base}/stream?lean`);
    source.addEventListener("live", (event) => {
      heard = true;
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

  function comeToFront() {
    newerTabs.clear();
    tabs.postMessage(thisTab);
    connect();
  }

  tabs.addEventListener("message", ({ data }) => newerTabs.add(data) && rests() && stop());
  document.addEventListener("visibilitychange", () => (document.hidden ? rests() && stop() : comeToFront()));
  addEventListener("online", connect);
  addEventListener("offline", () => ended || lost());
  addEventListener("pagehide", stop);
  addEventListener("pageshow", (event) => event.persisted && connect());
  comeToFront();
  return connect;
}
