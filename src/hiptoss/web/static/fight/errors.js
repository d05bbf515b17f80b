// Shows a refusal where it belongs: at its field, else in its form or dialog, else over the page.

const toast = document.getElementById("toast");
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
let timer;

export function clearErrors(place) {
  toast.textContent = "";
  for (const error of place?.querySelectorAll(".error") ?? []) error.textContent = "";
  for (const field of place?.querySelectorAll("[aria-invalid]") ?? []) field.removeAttribute("aria-invalid");
}

export function showError(refusal, place) {
  const open = place?.isConnected && !place.closest("dialog:not([open])");
  if (open && markFields(refusal, place)) return;
  const line = open && place.querySelector("[data-error]");
  (line || toast).textContent = sentence(refusal.message);
  if (line) line.scrollIntoView({ block: "nearest" });
  clearTimeout(timer);
  timer = setTimeout(() => (toast.textContent = ""), 8_000);
}

// True if every fault has found its field.
function markFields({ fields, message }, place) {
  const controls = [...place.querySelectorAll("[name][aria-describedby]")].filter((each) => !each.closest("[hidden]"));
  let faults = Object.entries(fields);
  if (!faults.length && controls.length === 1 && place.matches("form")) faults = [[controls[0].name, message]];
  const marked = faults.flatMap(([key, text]) => {
    const control = controls.find((each) => key.split(".").includes(each.name));
    if (!control) return [];
    control.setAttribute("aria-invalid", "true");
    document.getElementById(control.getAttribute("aria-describedby")).textContent = sentence(text);
    return [control];
  });
  marked[0]?.focus();
  return marked.length > 0 && marked.length === faults.length;
}
