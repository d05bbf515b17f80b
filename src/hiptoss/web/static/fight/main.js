// A fight's page: the game master's, a seat's or the shared screen's.

import { listenForActions } from "./actions.js";
import { listenForKeys } from "./keys.js";
import { announceTurn, listenForRemotePlay } from "./remote.js";
import { base, live } from "./server.js";
import { follow } from "./stream.js";
import { initialize, update } from "./update.js";

const OFFLINE = "Offline. Trying to reach the table: this page will catch up by itself.";

function showConnection(state, why) {
  if (state === "online") announceTurn();
  else document.title = `Not connected · ${document.getElementById("table").dataset.title}`;
  const [line, text] = [document.getElementById("connection"), why ?? (state === "offline" ? OFFLINE : "")];
  if (document.body.dataset.connection === state && line.textContent === text) return;
  document.body.dataset.connection = state;
  line.textContent = text;
  if (state !== "closed") return;
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  live.inert = true;
  for (const tool of document.querySelectorAll(".masthead [data-key]")) tool.disabled = true;
}

initialize();
listenForActions(follow(base, { onLive: update, onState: showConnection }));
listenForKeys();
listenForRemotePlay();
