// Many files are sent a few at a time, so that together they may pass the limit of one request, and the page shows how far it is.
"use strict";

const FILES_AT_ONCE = 50;
const ROOM_FOR_NAMES = 50_000; // bytes of a request that its files' contents cannot have

function* batches(files, most) {
  let [batch, size] = [[], 0];
  for (const file of files) {
    if (batch.length && (batch.length === FILES_AT_ONCE || size + file.size > most)) {
      yield batch;
      [batch, size] = [[], 0];
    }
    batch.push(file);
    size += file.size;
  }
  yield batch;
}

async function sendInBatches(form, files) {
  const most = Number(document.getElementById("too-large").dataset.limit) - ROOM_FOR_NAMES;
  const [bar, words] = document.getElementById("upload-progress").children;
  const fitting = files.filter((file) => file.size <= most);
  let paste = "";
  Object.assign(bar, { max: fitting.length || 1, value: 0 });
  bar.parentElement.hidden = false;
  for (const batch of batches(fitting, most)) {
    words.textContent = `${bar.value} of ${fitting.length} files are read.`;
    const body = new FormData(form);
    body.delete("file");
    if (paste) body.delete("text");
    body.set("paste", paste);
    batch.forEach((file) => body.append("file", file));
    const reply = await fetch(`${form.action}/files`, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ error: "hiptoss does not answer" }));
    if (reply.error) return (words.textContent = `Reading has stopped, and nothing was kept: ${reply.error}.`);
    paste = reply.paste;
    bar.value += batch.length;
  }
  const skipped = files.filter((file) => file.size > most).map((file) => file.name).join(", ").slice(0, 1000);
  location.assign(`${form.action}?${new URLSearchParams({ paste, skipped, side: form.elements.side.value })}`);
}

document.querySelector("[data-many-files]")?.addEventListener("submit", async (event) => {
  const [form, button] = [event.target, event.submitter];
  const [picked, folder] = [...form.querySelectorAll("[name=file]")];
  // Of a folder, only what may hold a stat block is read: not its pictures, or what is hidden.
  const suffixes = folder.dataset.suffixes.split(" ");
  const isWanted = (file) =>
    suffixes.some((suffix) => file.name.toLowerCase().endsWith(suffix)) && !/\/(\.|~\$)/.test(file.webkitRelativePath);
  if (picked.files.length < 2 && !folder.files.length) return;
  event.preventDefault();
  button.disabled = true;
  const byPath = (one, other) => one.webkitRelativePath.localeCompare(other.webkitRelativePath);
  await sendInBatches(form, [...picked.files, ...[...folder.files].filter(isWanted).sort(byPath)]);
  button.disabled = false;
});
