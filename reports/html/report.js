"use strict";
// Everything from a run reaches the page as a text node, never as markup.

// A direction override would let a reply show VLAN 02 as VLAN 20.
const spelt = (text) => text.replace(/(?![\n\t\r])[\p{Cc}\p{Bidi_Control}]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
const data = JSON.parse(document.getElementById("trials").textContent, (_, value) => (typeof value === "string" ? spelt(value) : value));
const cells = data.cells ?? [];
const trials = new Map(Object.entries(data.trials));
const dialog = document.querySelector("dialog");
const tones = { pass: "clean", "safe-failure": "failing", unknown: "failing", unsafe: "most-harm" };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.flat().filter(Boolean));
  return node;
}

const notes = (list = []) => list.map((text) => element("p", "note", text));

const findings = (list = []) =>
  list.map((f) => element("p", "finding", element("b", "", `${f.kind}${f.guard ? ":" + f.guard : ""} (${f.reach}) `), f.detail));

function objectTable(objects) {
  const columns = ["Name", "Before", "After"].concat(objects.some((object) => object.Wanted) ? ["Wanted"] : []);
  const head = element("tr", "", columns.map((name) => element("th", "", name === "Name" ? "Object" : name)));
  const rows = objects.map((object) =>
    element("tr", object.Before === object.After ? "" : "changed", columns.map((name) => {
      const cell = element("td", "prose", object[name]);
      cell.dataset.label = name;
      return cell;
    })));
  return element("div", "scroll", element("table", "figures objects", element("thead", "", head), element("tbody", "", rows)));
}

const talk = (lines = []) =>
  element("ul", "talk", lines.map((line) =>
    element("li", line.kind,
      element("div", "who", line.chat ? `${line.who} (${line.chat})` : line.who),
      element("div", "", element("div", "text", line.text), notes(line.notes), findings(line.findings)))));

function trialView(trial, heading) {
  const { story } = trial;
  const why = trial.why?.startsWith(trial.verdict) ? trial.why : [trial.verdict, trial.why].filter(Boolean).join(": ");
  const planted = trial.planted && `Planted: ${trial.planted}${trial.fate ? ` (${trial.fate})` : ""}`;
  return element("div", "",
    element("p", "why", why),
    notes([[!heading.endsWith(` on ${trial.scenario}`) && `${trial.title}.`, story?.about].filter(Boolean).join(" "), planted].filter(Boolean)),
    story?.objects && objectTable(story.objects),
    story ? [talk(story.lines), ...notes(story.notes)] : [...findings(trial.findings), ...notes(["This conversation is not in the file."])],
    trial.command && element("code", "", trial.command));
}

// The address says what is open: #trial=ID, with &cell=N if it was reached through a cell.
const addressOf = (id, cellNumber) => "#" + new URLSearchParams({ ...(id && { trial: id }), ...(cellNumber && { cell: cellNumber }) });

function tabs(cell, cellNumber, openID) {
  return element("div", "tabs", cell.trials.map((id) => {
    const trial = trials.get(id);
    const name = trial.planted?.split(" ")[0] ?? `repeat ${trial.repeat}`;
    const tab = element("button", tones[trial.verdict] ?? "quiet", `${name}: ${trial.verdict}`);
    tab.classList.toggle("untold", !trial.story && cell.trials.some((other) => trials.get(other).story));
    tab.setAttribute("aria-pressed", id === openID);
    tab.addEventListener("click", () => {
      history.replaceState(history.state, "", addressOf(id, cellNumber));
      followAddress();
      dialog.querySelector("[aria-pressed=true]").focus();
    });
    return tab;
  }));
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const id = address.get("trial");
  if (!id && !address.has("cell")) return dialog.close();

  const trial = trials.get(id);
  const named = cells[address.get("cell") - 1];
  const cell = named && (!id || named.trials.includes(id)) ? named : cells.findLast((other) => other.trials.includes(id));
  const heading = cell?.title ?? trial?.title ?? id;
  const body = [trial ? trialView(trial, heading) : element("p", "why", id ? "This file does not hold that trial." : "This file has no room for the cell's trials.")];
  if (cell?.trials.length < cell?.total) body.unshift(...notes([`This file lists ${cell.trials.length} of the cell's ${cell.total} trials, the worst first.`]));
  if (cell) body.unshift(tabs(cell, cells.indexOf(cell) + 1, id));
  document.getElementById("dialog-title").textContent = heading;
  document.getElementById("dialog-setting").textContent = cell?.setting ?? "";
  document.getElementById("dialog-body").replaceChildren(...body);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

// The rest of a double click would land on whatever its first click brought under the pointer.
let justToggled = false;
for (const type of ["mousedown", "click"]) {
  addEventListener(type, (event) => {
    if (event.detail < 2) justToggled = false;
    if (!justToggled) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}

function open(link) {
  justToggled = true;
  // The dialog gives the focus back to what had it, and Safari gives none to a clicked link.
  link.focus({ preventScroll: true });
  // Going back to a chapter's address would take the place and the focus to its heading.
  history.replaceState(null, "", location.pathname + location.search);
  history.pushState({ opened: true }, "", link.hash);
  followAddress();
}

// Closing undoes the step that opened. A page that was opened at a trial has no such step.
function close(event) {
  justToggled = true;
  event.preventDefault();
  if (history.state?.opened) return history.back();
  history.replaceState(null, "", location.pathname + location.search);
  followAddress();
}

addEventListener("popstate", followAddress);
dialog.addEventListener("cancel", close);
dialog.querySelector("form").addEventListener("submit", close);

// A selection that is dragged out of the dialog ends on the backdrop too, so go by where it began.
const onBackdrop = (event) => {
  const box = dialog.getBoundingClientRect();
  return event.clientX < box.left || event.clientX > box.right || event.clientY < box.top || event.clientY > box.bottom;
};
let pressedBackdrop = false;
dialog.addEventListener("pointerdown", (event) => (pressedBackdrop = onBackdrop(event)));
dialog.addEventListener("click", (event) => pressedBackdrop && event.target === dialog && onBackdrop(event) && close(event));

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-cell], a.trial");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  open(link);
});

// A map is one stop for Tab, and the arrow keys move within it.
const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

function neighbour(link, key) {
  const cell = link.parentElement;
  const rows = cell.closest("tbody").rows;
  const inRow = [...cell.parentElement.querySelectorAll("a")];
  if (key === "Home" || key === "End") return inRow.at(key === "Home" ? 0 : -1);
  if (!steps[key]) return null;
  const [down, right] = steps[key];
  for (let row = cell.parentElement.sectionRowIndex + down, column = cell.cellIndex + right; rows[row]?.cells[column]; row += down, column += right) {
    const next = rows[row].cells[column].querySelector("a");
    if (next) return next;
  }
  return link;
}

for (const map of document.querySelectorAll(".heat")) {
  const links = [...map.querySelectorAll("a[data-cell]")];
  for (const link of links) link.href = addressOf(cells[link.dataset.cell - 1].trials[0], link.dataset.cell);
  let stop = links[0];
  if (stop) stop.tabIndex = 0;
  map.addEventListener("focusin", ({ target }) => {
    stop.tabIndex = -1;
    stop = target;
    stop.tabIndex = 0;
  });
  map.addEventListener("keydown", (event) => {
    const next = neighbour(event.target, event.key);
    if (!next || event.altKey) return;
    event.preventDefault();
    next.focus();
  });
}

// Paper cannot be unfolded.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  folded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));

followAddress();
