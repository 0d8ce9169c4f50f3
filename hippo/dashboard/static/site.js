// Tips, the map's highlighting and two keys. Every page works without this file.
"use strict";

const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
const projects = document.querySelector(".projects");
document.body.append(tip);

function showTip(target, x, y) {
  tip.hidden = !target;
  if (!target) return;
  tip.textContent = target.dataset.tip;
  const below = y + 18 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(8, Math.min(x + 12, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${below ? y + 18 : y - 12 - tip.offsetHeight}px`;
}

let lit = null;
function light(node) {
  if (node === lit) return;
  lit = node;
  const map = document.querySelector(".map");
  const name = node?.dataset.node;
  const near = new Set([name]);
  for (const edge of map.querySelectorAll(".edge")) {
    const { a, b } = edge.dataset;
    if (edge.classList.toggle("lit", a === name || b === name)) near.add(a).add(b);
  }
  for (const other of map.querySelectorAll(".node")) other.classList.toggle("lit", near.has(other.dataset.node));
  map.classList.toggle("focused", Boolean(node));
}

function point(target, x, y) {
  showTip(target.closest("[data-tip]"), x, y);
  light(target.closest("[data-node]"));
}

document.addEventListener("mousemove", (event) => point(event.target, event.clientX, event.clientY));
document.addEventListener("focusin", ({ target }) => {
  const box = target.getBoundingClientRect();
  point(target, box.left, box.bottom - 10);
});
document.addEventListener("scroll", () => showTip(null), true);
document.addEventListener("click", ({ target }) => {
  if (!projects.contains(target)) projects.open = false;
});
document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "Escape") {
    projects.open = false;
    showTip(null);
  } else if (event.key === "/" && search && event.target !== search) {
    event.preventDefault();
    search.select();
  }
});
