"use strict";
// Text from the repository enters the page only through `append`, as text nodes.
const byId = (id) => document.getElementById(id);
const findings = [...byId("findings").children];
let parsed;
const views = () => (parsed ??= JSON.parse(byId("views").textContent));

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function place(tag, [name, where]) {
  return element(tag, "", name, element("small", "", where));
}

function side(view, number) {
  const code = element("pre", "");
  for (const row of view.rows) {
    const line = element("div", "");
    if (row[number]) {
      line.dataset.line = row[number][0];
      for (const piece of row[number][1]) line.append(Array.isArray(piece) ? element("mark", piece[1], piece[0]) : piece);
    }
    code.append(line);
  }
  return element("section", "", place("h3", view.places[number]), code);
}

function channel(width, [caption, encoded]) {
  const pixels = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  const canvas = Object.assign(element("canvas", ""), { width, height: pixels.length / width, role: "img", ariaLabel: caption });
  const image = new ImageData(width, canvas.height);
  pixels.forEach((value, at) => image.data.set([16 + 0.6 * value, 24 + 0.8 * value, 48 + value, 255], 4 * at));
  canvas.getContext("2d").putImageData(image, 0, 0);
  return element("div", "", canvas, caption);
}

function notes(view) {
  const legend = [["renamed", "renamed"], ["changed", "changed"], ["only", "on one side only"]];
  const text = element("div", "", element("p", "", ...legend.map(([mark, meaning]) => element("mark", mark, meaning))));
  if (view.omitted_rows) text.append(element("p", "quiet", `${view.omitted_rows} more lines are not shown.`));
  if (view.edit) text.append(element("strong", "", "The edit:"), element("pre", "", view.edit));
  for (const [label, note] of view.notes) text.append(element("p", "", element("strong", "", label), note));
  if (view.places.length > 2) {
    const others = element("ul", "");
    for (const other of view.places.slice(2)) others.append(place("li", other));
    text.append(element("strong", "", "Also in:"), others);
  }
  return element("div", "notes", text, view.picture ? picture(view.picture) : "");
}

function picture({ score, width, channels }) {
  const caption = element("figcaption", "", `What the network saw: score ${score.toFixed(2)}`);
  return element("figure", "", caption, element("div", "", ...channels.map((each) => channel(width, each))));
}

byId("findings").addEventListener("toggle", ({ target }) => {
  if (target.open && target.childElementCount === 1) {
    const view = views()[findings.indexOf(target)];
    const sides = element("div", "sides", side(view, 0), side(view, 1));
    sides.style.setProperty("--rows", view.rows.length);
    target.append(sides, notes(view));
  }
}, true);

function filter() {
  const [path, kind] = [byId("path").value.trim().toLowerCase(), byId("kind").value];
  let shown = 0;
  findings.forEach((finding, number) => {
    const isInPath = !path || views()[number].paths.some((own) => own.toLowerCase().includes(path));
    finding.hidden = !isInPath || (kind !== "" && kind !== finding.dataset.kind);
    shown += !finding.hidden;
  });
  byId("count").value = `${shown} of ${findings.length}`;
}

byId("path").addEventListener("input", filter);
byId("kind").addEventListener("change", filter);
document.querySelector(".folders")?.addEventListener("click", ({ target }) => {
  const path = target.closest("[data-path]")?.dataset.path;
  if (path !== undefined) {
    byId("path").value = path;
    filter();
    byId("path").focus();
  }
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== byId("path") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    byId("path").focus();
  }
});
byId("theme").addEventListener("click", () => {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
filter();
