// Reads out a chart's values under a finger, the mouse or the arrow keys. They come from its table, which serves without this.

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -7, PageUp: 7, Home: -Infinity, End: Infinity };

/** @param {HTMLElement} figure */
function refine(figure) {
  const plots = figure.querySelector(".plots");
  if (!(plots instanceof HTMLElement)) return;
  const rows = [...figure.querySelectorAll("tr")].slice(1);
  const places = rows.map((row) => Number(row.dataset.x));
  const names = [...figure.querySelectorAll("thead th")].map((heading) => heading.textContent);
  const slots = [...figure.querySelectorAll(".readout b")];
  const cursor = plots.appendChild(document.createElement("div"));
  const resting = Number(figure.dataset.resting);
  let shown = resting;

  /** @param {number} wanted */
  const show = (wanted) => {
    shown = Math.max(0, Math.min(rows.length - 1, wanted));
    const texts = [...rows[shown].cells].map((cell) => cell.textContent.trim());
    slots.forEach((slot, column) => (slot.textContent = texts[column]));
    cursor.style.left = `${places[shown] / 10}%`;
    plots.ariaValueNow = String(shown);
    plots.ariaValueText = texts.map((text, column) => (column ? `${names[column]} ${text}` : text)).join(", ");
  };

  /** @param {PointerEvent} event */
  const follow = (event) => {
    const box = plots.getBoundingClientRect();
    const distances = places.map((place) => Math.abs(box.left + (box.width * place) / 1000 - event.clientX));
    show(distances.indexOf(Math.min(...distances)));
    plots.classList.add("pointed");
  };

  cursor.className = "cursor";
  Object.assign(plots, { tabIndex: 0, role: "slider", ariaLabel: figure.ariaLabel, ariaValueMin: "0", ariaValueMax: String(rows.length - 1) });
  show(resting);
  plots.addEventListener("pointerdown", follow);
  plots.addEventListener("pointermove", follow);
  plots.addEventListener("pointerleave", (event) => {
    // A finger that lifts leaves its value to be read.
    if (event.pointerType !== "mouse") return;
    plots.classList.remove("pointed");
    show(resting);
  });
  plots.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    plots.classList.add("pointed");
    show(shown + STEPS[event.key]);
  });
}

document.querySelectorAll("figure").forEach(refine);
