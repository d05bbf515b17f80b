// Draws a crowd as large as the mat has room for. Only a mat of a set height, as on a laptop, is fitted.

const SMALLEST = 12;
const LARGEST = 26;

export function fitMat() {
  const [mat, ring] = ["mat", "ring"].map((id) => document.getElementById(id));
  const setSize = (pixels) => mat.style.setProperty("--fitted", pixels && `${pixels}px`);
  if (!mat.matches(".crowded") || getComputedStyle(mat).containerType !== "size") return setSize(null);
  const overflows = () => ring.scrollHeight > ring.clientHeight || ring.scrollWidth > ring.clientWidth;
  // Each try lays the mat out anew, which is slow for an army that will not fit anyway.
  if (mat.style.getPropertyValue("--fitted") === `${SMALLEST}px` && overflows()) return;
  let [fits, tooLarge] = [SMALLEST, LARGEST + 1];
  while (tooLarge - fits > 1) {
    const size = Math.floor((fits + tooLarge) / 2);
    setSize(size);
    if (overflows()) tooLarge = size;
    else fits = size;
  }
  setSize(fits);
}
