"use strict";

const MOST_CELLS = 20000;
const NEXT_KIND = { absent: "sure", sure: "possible", possible: "absent" };

const byId = (id) => document.getElementById(id);
const pairs = JSON.parse(byId("pairs").textContent);
const queue = pairs
  .filter((pair) => pair.source.words.length && pair.target.words.length)
  .sort((a, b) => a.checked - b.checked || a.score - b.score);
const undos = [];
const redos = [];
let pair, row, column;

// A pair's work is {checked, links, possible}. It is replaced whole, and never changed in place.

function loadWork() {
  for (const each of pairs) {
    each.work ??= { checked: each.checked, links: each.links, possible: each.possible };
    guarded(() => (each.work = JSON.parse(localStorage.getItem(each.key)) ?? each.work));
  }
}

function setWork(work) {
  pair.work = work;
  guarded(() => localStorage.setItem(pair.key, JSON.stringify(work)));
  paint();
}

function guarded(useStorage) {
  try {
    return useStorage();
  } catch {
    byId("warning").hidden = false;
    onbeforeunload = (event) => event.preventDefault();
  }
}

function change(fields) {
  undos.push({ pair, row, column, work: pair.work });
  redos.length = 0;
  setWork({ ...pair.work, ...fields });
}

function travel(from, to) {
  const step = from.pop();
  if (!step) return;
  to.push({ ...step, work: step.pair.work });
  show(step.pair, step.row, step.column);
  setWork(step.work);
}

function kindAt(i, j) {
  const here = (link) => link[0] === i && link[1] === j;
  return pair.work.links.some(here) ? "sure" : pair.work.possible.some(here) ? "possible" : "absent";
}

function setLink(kind) {
  if (kind === kindAt(row, column)) return;
  const updated = (links, own) => [
    ...links.filter(([i, j]) => i !== row || j !== column),
    ...(kind === own ? [[row, column]] : []),
  ];
  const { links, possible } = pair.work;
  change({ checked: true, links: updated(links, "sure"), possible: updated(possible, "possible") });
}

function cycleLink() {
  setLink(NEXT_KIND[kindAt(row, column)]);
}

function download(chosen, name) {
  const lines = chosen.map(({ line, work }) => {
    // Checked links are gold, so they lose the model's scores.
    const listed = (links) =>
      JSON.stringify(
        links
          .map((link) => (work.checked ? link.slice(0, 2) : link))
          .sort((a, b) => a[0] - b[0] || a[1] - b[1]),
      );
    const links = `"links": ${listed(work.links)}, "possible": ${listed(work.possible)}`;
    return `${line.slice(0, -1)}, ${links}, "checked": ${work.checked}}\n`;
  });
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  element("a", { href, download: name }).click();
}

// Drawing. Users' words only ever become text nodes.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function word(side, k) {
  // A bracket has no direction of its own, and is mirrored in a right-to-left sentence.
  const dir = /[\p{L}\p{N}]/u.test(side.words[k]) ? "auto" : side.dir;
  return element("bdi", { lang: side.lang, dir }, side.words[k]);
}

function show(shown, i = 0, j = 0) {
  [pair, row, column] = [shown, i, j];
  const { source, target } = pair;
  for (const [side, box, choose] of [
    [source, byId("source"), (k) => moveTo(k, column)],
    [target, byId("target"), (k) => (moveTo(row, k), cycleLink())],
  ]) {
    box.dir = side.dir;
    box.replaceChildren();
    for (const k of side.words.keys()) {
      box.append(element("button", { tabIndex: -1, onclick: () => choose(k) }, word(side, k)));
    }
  }
  const matrix = byId("matrix");
  byId("frame").dir = matrix.dir = target.dir;
  matrix.replaceChildren();
  if (source.words.length * target.words.length <= MOST_CELLS) {
    const heading = (side, k) => element("th", { title: side.words[k] }, word(side, k));
    const cell = (i, j) => element("td", { onclick: () => (moveTo(i, j), cycleLink()) });
    const top = element("tr", {}, element("th"), ...target.words.map((_, j) => heading(target, j)));
    const rows = source.words.map((_, i) =>
      element("tr", {}, heading(source, i), ...target.words.map((_, j) => cell(i, j))),
    );
    matrix.append(element("thead", {}, top), element("tbody", {}, ...rows));
  }
  byId("frame").scrollTo(0, 0);
  guarded(() => sessionStorage.setItem("wordalign-pair", pair.key));
  paint();
}

function cellAt(i, j) {
  return byId("matrix").rows[i + 1]?.cells[j + 1];
}

function paint() {
  const sources = byId("source").children;
  const targets = byId("target").children;
  for (const button of [...sources, ...targets]) button.className = "unlinked";
  for (const cell of byId("matrix").querySelectorAll("[class]")) cell.removeAttribute("class");
  for (const [kind, links] of [["sure", pair.work.links], ["possible", pair.work.possible]]) {
    for (const [i, j, score = 1] of links) {
      sources[i].classList.remove("unlinked");
      targets[j].classList.remove("unlinked");
      if (i === row) targets[j].classList.add(kind);
      cellAt(i, j)?.classList.add(kind);
      cellAt(i, j)?.style.setProperty("--score", pair.work.checked ? 1 : Math.max(score, 0.35));
    }
  }
  for (const i of pair.source.words.keys()) cellAt(i, column)?.classList.add("stripe");
  for (const j of pair.target.words.keys()) cellAt(row, j)?.classList.add("stripe");
  const headings = [cellAt(row, -1), cellAt(-1, column)];
  for (const part of [sources[row], targets[column], cellAt(row, column), ...headings]) {
    part?.classList.add("current");
  }
  byId("cursor").replaceChildren(
    word(pair.source, row), " and ", word(pair.target, column), `: ${kindAt(row, column)}`,
  );

  const place = queue.indexOf(pair);
  const checked = pairs.filter((each) => each.work.checked).length;
  byId("place").textContent =
    `${place + 1} of ${queue.length}, the most doubtful first. ` +
    `Pair ${pair.number} of the input, with score ${pair.score.toFixed(2)}.`;
  byId("checked").checked = pair.work.checked;
  byId("download").textContent = `Download ${checked} checked`;
  byId("download-all").textContent = `Download all ${pairs.length}`;
  byId("download").disabled = !checked;
  byId("previous").disabled = place === 0;
  byId("next").disabled = place === queue.length - 1;
  byId("undo").disabled = !undos.length;
  byId("redo").disabled = !redos.length;
}

// Clicks and keys.

function moveTo(i, j) {
  row = Math.max(0, Math.min(i, pair.source.words.length - 1));
  column = Math.max(0, Math.min(j, pair.target.words.length - 1));
  paint();
}

function moveBy(down, right) {
  moveTo(row + down, column + (pair.target.dir === "rtl" ? -right : right));
  for (const part of document.querySelectorAll("button.current, td.current")) {
    part.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

function turn(by) {
  const other = queue[queue.indexOf(pair) + by];
  if (other) show(other);
}

const buttons = {
  previous: () => turn(-1),
  next: () => turn(1),
  accept() {
    if (!pair.work.checked) change({ checked: true });
    turn(1);
  },
  undo: () => travel(undos, redos),
  redo: () => travel(redos, undos),
  checked: () => change({ checked: !pair.work.checked }),
  download: () => download(pairs.filter((each) => each.work.checked), "gold.jsonl"),
  "download-all": () => download(pairs, "all-pairs.jsonl"),
};
const keys = {
  arrowup: () => moveBy(-1, 0),
  arrowdown: () => moveBy(1, 0),
  arrowleft: () => moveBy(0, -1),
  arrowright: () => moveBy(0, 1),
  " ": cycleLink,
  s: () => setLink("sure"),
  p: () => setLink("possible"),
  x: () => setLink("absent"),
  delete: () => setLink("absent"),
  enter: buttons.accept,
  b: buttons.previous,
  n: buttons.next,
  z: buttons.undo,
  y: buttons.redo,
};

for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
// A clicked button that kept the focus would take the next Space or Enter.
addEventListener("click", (event) => event.detail && document.activeElement.blur());
addEventListener("keydown", (event) => {
  // On a keyboard with another alphabet, a letter key counts by its position.
  const typed = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
  const key = event.shiftKey && typed.toLowerCase() === "z" ? "y" : typed.toLowerCase();
  const forBrowser = event.altKey || ((event.ctrlKey || event.metaKey) && !["z", "y"].includes(key));
  const forButton = [" ", "enter"].includes(key) && event.target.matches("button, input");
  if (forBrowser || forButton || !keys[key]) return;
  event.preventDefault();
  keys[key]();
});
// Another tab has the same pairs open.
addEventListener("storage", () => (loadWork(), paint()));

loadWork();
const last = guarded(() => sessionStorage.getItem("wordalign-pair"));
show(queue.find((each) => each.key === last) ?? queue.find((each) => !each.work.checked) ?? queue[0]);
