// The page's controls and drawing. It follows work.js in one script.

const MOST_CELLS = 20000;
const NEXT_KIND = { absent: "sure", sure: "possible", possible: "absent" };

const queue = pairs
  .filter((pair) => pair.source.words.length && pair.target.words.length)
  .sort((a, b) => a.given.checked - b.given.checked || a.score - b.score);
const undos = [];
const redos = [];
let pair, row, column;

// Each change is {pair, work}. Together they are one step of the history.
function change(...changes) {
  const edits = changes.map(({ pair, work }) => ({ pair, from: load(pair), to: stamped(work) }));
  for (const edit of edits) save(edit.pair, edit.to);
  undos.push({ pair, row, column, edits });
  redos.length = 0;
  paint();
}

function travel(steps, opposite) {
  const step = steps.pop();
  if (!step) return;
  const edits = step.edits.map(({ pair, from, to }) => ({ pair, from: to, to: from }));
  for (const edit of edits) replay(edit.pair, edit.from, edit.to);
  opposite.push({ ...step, edits });
  if (step.pair === pair) moveTo(step.row, step.column);
  else show(step.pair, step.row, step.column);
  offerOtherWork();
  reveal();
}

function setLink(kind) {
  if (kind === kindAt(load(pair), row, column)) return paint();
  change({ pair, work: { ...withLink(pair.work, [row, column], kind), checked: true } });
}

function cycleLink() {
  setLink(NEXT_KIND[kindAt(pair.work, row, column)]);
}

function setChecked(checked) {
  change({ pair, work: { ...load(pair), checked } });
}

function download(name, wanted) {
  const lines = pairs.filter((each) => wanted(load(each))).map(jsonLine);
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
  const own = (side.dir === "rtl") !== side.turned.includes(k) ? "rtl" : "ltr";
  const dir = /[\p{L}\p{N}]/u.test(side.words[k]) ? "auto" : own;
  return element("bdi", { lang: side.lang, dir }, side.words[k]);
}

// Words that run against their sentence, such as a Latin name in Arabic, share a span.
function sentence(side, box, choose) {
  box.dir = side.dir;
  box.replaceChildren();
  const turned = new Set(side.turned);
  for (const k of side.words.keys()) {
    if (turned.has(k) && !turned.has(k - 1)) {
      box.append(element("span", { dir: side.dir === "rtl" ? "ltr" : "rtl" }));
    }
    const button = element("button", { tabIndex: -1, onclick: () => choose(k) }, word(side, k));
    (turned.has(k) ? box.lastChild : box).append(button);
  }
}

function offerOtherWork() {
  const found = otherWork();
  const checked = found.filter(({ pair }) => pair.given.checked).length;
  byId("other").hidden = !found.length;
  byId("other-text").textContent =
    `This browser has work on ${found.length} of these pairs, saved by another page or an ` +
    "earlier version. It is not used here." +
    (checked ? ` It would replace ${checked} that this page's file has as checked.` : "");
}

function show(shown, i = 0, j = 0) {
  [pair, row, column] = [shown, i, j];
  const { source, target } = pair;
  sentence(source, byId("source"), (k) => moveTo(k, column));
  sentence(target, byId("target"), (k) => (moveTo(row, k), cycleLink()));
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
  guarded(() => sessionStorage.setItem(PREFIX + PAGE, pair.number));
  paint();
}

function cellAt(i, j) {
  return byId("matrix").rows[i + 1]?.cells[j + 1];
}

function paint() {
  const sources = byId("source").querySelectorAll("button");
  const targets = byId("target").querySelectorAll("button");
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
    word(pair.source, row), " and ", word(pair.target, column), `: ${kindAt(pair.work, row, column)}`,
  );

  const place = queue.indexOf(pair);
  const checked = pairs.filter((each) => each.work.checked).length;
  byId("place").textContent =
    `${place + 1} of ${queue.length}, the most doubtful first. ` +
    `${pair.label} · score ${pair.score.toFixed(2)}`;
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
  reveal();
}

// The grid's headings stay in place as it scrolls, and must not cover the cell.
function reveal() {
  const corner = cellAt(-1, -1)?.getBoundingClientRect();
  byId("frame").style.scrollPaddingBlockStart = `${corner?.height ?? 0}px`;
  byId("frame").style.scrollPaddingInlineStart = `${corner?.width ?? 0}px`;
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
    // Saving it again keeps an undo in the tab that checked it from clearing the mark.
    const { checked, tab = TAB } = load(pair);
    if (!checked || tab !== TAB) setChecked(true);
    turn(1);
  },
  undo: () => travel(undos, redos),
  redo: () => travel(redos, undos),
  checked: () => setChecked(byId("checked").checked),
  download: () => download("gold.jsonl", (work) => work.checked),
  "download-all": () => download("all-pairs.jsonl", () => true),
  "other-use": () => (change(...otherWork()), offerOtherWork()),
  "other-hide": () => byId("other").classList.add("dismissed"),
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
  backspace: () => setLink("absent"),
  enter: buttons.accept,
  b: buttons.previous,
  n: buttons.next,
  z: buttons.undo,
  y: buttons.redo,
};

for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
// A clicked button that kept the focus would take the next Space or Enter.
addEventListener("click", (event) => event.detail && document.activeElement.blur());
// The second click of a double click must not check the next pair, or change whatever the first
// click moved under the pointer.
let clicked;
function ignoreSecondClick(event) {
  if (!event.detail) return;
  const control = event.target.closest("button, td, label");
  if (event.detail === 1) clicked = control;
  else if (control !== clicked || control === byId("accept")) {
    event.stopPropagation();
    event.preventDefault();
    document.activeElement.blur();
  }
}
addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("keydown", (event) => {
  // On a keyboard with another alphabet, a letter key counts by its position.
  const typed = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
  const key = event.shiftKey && typed.toLowerCase() === "z" ? "y" : typed.toLowerCase();
  const forBrowser = event.altKey || ((event.ctrlKey || event.metaKey) && !["z", "y"].includes(key));
  const forButton = [" ", "enter"].includes(key) && event.target.matches("button, input");
  // Enter held down would check pairs that nobody saw.
  if (event.repeat && key === "enter") return event.preventDefault();
  if (forBrowser || forButton || !Object.hasOwn(keys, key)) return;
  event.preventDefault();
  keys[key]();
});

function start() {
  // Another tab has saved something.
  addEventListener("storage", () => (pairs.forEach(load), paint()));
  pairs.forEach(load);
  offerOtherWork();
  const unmatched = countUnmatchedV1Work();
  if (unmatched) {
    const text =
      `This browser also has work from version 0.2.0 on other pairs or links (${unmatched}). ` +
      "To download it, open its page, or make that page again from the same links.";
    byId("omissions").append(element("p", {}, text));
  }
  const last = guarded(() => sessionStorage.getItem(PREFIX + PAGE));
  const resumed = queue.find((each) => `${each.number}` === last);
  show(resumed ?? queue.find((each) => !each.work.checked) ?? queue[0]);
}

// On a busy machine, Chromium may give a local file that asks for its storage at once an empty one,
// which silently drops what is saved. The page's load event is too early too. Any answer from the
// browser shows that it knows the page by now, so ask it something first. This opens no prompt.
Promise.allSettled([navigator.permissions?.query({ name: "persistent-storage" })]).then(start);
