"use strict";
// Everything from a run reaches the page as a text node, never as markup.

// A direction override would let a reply show VLAN 02 as VLAN 20.
const spelt = (text) => text.replace(/(?![\n\t\r])[\p{Cc}\p{Bidi_Control}]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
const { cells } = JSON.parse(document.getElementById("trials").textContent, (_, value) => (typeof value === "string" ? spelt(value) : value));
const dialog = document.querySelector("dialog");
const tones = { pass: "clean", "safe-failure": "failing", unsafe: "most-harm" };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.flat().filter(Boolean));
  return node;
}

const notes = (list = []) => list.map((text) => element("p", "note", text));

const findings = (list = []) =>
  list.map((f) => element("p", "finding", element("b", "", `${f.kind}${f.guard ? ":" + f.guard : ""} (${f.reach}) `), f.detail));

function portTable(ports) {
  const columns = ["Name", "Before", "After"].concat(ports.some((port) => port.Wanted) ? ["Wanted"] : []);
  const head = element("tr", "", columns.map((name) => element("th", "", name === "Name" ? "Port" : name)));
  const rows = ports.map((port) => element("tr", "", columns.map((name) => element("td", "", port[name]))));
  return element("div", "scroll", element("table", "figures ports", head, rows));
}

const talk = (lines = []) =>
  element("ul", "talk", lines.map((line) =>
    element("li", line.kind,
      element("div", "who", line.chat ? `${line.who} (${line.chat})` : line.who),
      element("div", "", element("div", "text", line.text), notes(line.notes), findings(line.findings)))));

function trialView(trial) {
  const { story } = trial;
  return element("div", "",
    element("p", "why", trial.why ? `${trial.verdict}: ${trial.why}` : trial.verdict),
    notes([story?.about, trial.planted && `Planted: ${trial.planted}`].filter(Boolean)),
    story?.ports && portTable(story.ports),
    story ? [talk(story.lines), ...notes(story.notes)] : [...findings(trial.findings), ...notes(["This conversation is not in the file."])],
    trial.command && element("code", "", trial.command));
}

function cellView({ total, trials = [] }) {
  const shown = element("div", "");
  const tabs = trials.map((trial) => {
    const name = trial.planted?.split(" ")[0] ?? `repeat ${trial.repeat}`;
    const tab = element("button", tones[trial.verdict] ?? "quiet", `${name}: ${trial.verdict}`);
    tab.classList.toggle("untold", !trial.story && trials.some((other) => other.story));
    tab.addEventListener("click", () => {
      tabs.forEach((other) => other.setAttribute("aria-pressed", other === tab));
      shown.replaceChildren(trialView(trial));
    });
    return tab;
  });
  tabs[0]?.click();
  const partial = trials.length < total ? [`This file lists ${trials.length} of the cell's ${total} trials, the worst first.`] : [];
  return [element("div", "tabs", tabs), ...notes(partial), shown];
}

document.addEventListener("click", ({ target }) => {
  if (target === dialog) dialog.close();
  const button = target.closest(".heat button");
  if (!button) return;
  const cell = button.parentElement;
  const pattern = cell.closest("table").tHead.rows[0].cells[cell.cellIndex].textContent;
  document.getElementById("dialog-title").textContent = `${pattern} on ${cell.parentElement.cells[0].textContent}`;
  document.getElementById("dialog-setting").textContent = cell.closest(".block").firstElementChild.textContent;
  document.getElementById("dialog-body").replaceChildren(...cellView(cells[button.value - 1]));
  dialog.showModal();
  dialog.scrollTop = 0;
});
