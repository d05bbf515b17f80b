// Posts to the fight's routes, always naming the question that is on the screen.

export const live = document.getElementById("live");
export const base = live.dataset.base;
export const asked = () => document.getElementById("table").dataset.asked;

const PATIENCE = 10_000;
const ABOUT_A_QUESTION = new Set(["answer", "figures", "target", "undo", "redo", "hint", "go-on"]);

export class Refusal extends Error {
  constructor(message, fields = {}) {
    super(message);
    this.fields = fields;
  }
}

export async function post(route, body = {}) {
  let reply;
  try {
    reply = await fetch(`${base}/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(ABOUT_A_QUESTION.has(route) ? { question: asked(), ...body } : body),
      signal: AbortSignal.timeout?.(PATIENCE),
    });
  } catch {
    throw new Refusal("The table did not answer. Try again when the connection is back.");
  }
  const said = await reply.json().catch(() => ({}));
  if (!reply.ok) throw new Refusal(said.error ?? `The table refused that (${reply.status}).`, said.fields ?? {});
  return said;
}
