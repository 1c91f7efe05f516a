"use strict";

// A pair's work is {checked, links, possible}, and once saved also {tab, time}. It is replaced
// whole, and never changed in place.

const byId = (id) => document.getElementById(id);
const { id: PAGE, pairs } = JSON.parse(byId("data").textContent);
const TAB = Math.random();
const PREFIX = "wordalign-v2-";

const keyOf = (pair) => `${PREFIX}${pair.words}-${PAGE}-${pair.number}`;
const storedKeys = () => guarded(() => Object.keys(localStorage)) ?? [];
const stored = (key) => guarded(() => JSON.parse(localStorage.getItem(key)));

function guarded(useStorage) {
  try {
    return useStorage();
  } catch {
    byId("warning").hidden = false;
    onbeforeunload = (event) => event.preventDefault();
  }
}

// Another tab may have saved since this one last looked.
function load(pair) {
  if (!pair.unsaved) pair.work = stored(keyOf(pair)) ?? pair.given;
  return pair.work;
}

function save(pair, work) {
  [pair.work, pair.unsaved] = [work, true];
  guarded(() => {
    if (work === pair.given) localStorage.removeItem(keyOf(pair));
    else localStorage.setItem(keyOf(pair), JSON.stringify(work));
    pair.unsaved = false;
  });
}

function stamped({ checked, links, possible }) {
  return { checked, links, possible, tab: TAB, time: Date.now() };
}

function kindAt(work, i, j) {
  const here = (link) => link[0] === i && link[1] === j;
  return work.links.some(here) ? "sure" : work.possible.some(here) ? "possible" : "absent";
}

// `link` is [i, j], or [i, j, score].
function withLink(work, link, kind) {
  const updated = (links, own) => [
    ...links.filter(([i, j]) => i !== link[0] || j !== link[1]),
    ...(kind === own ? [link] : []),
  ];
  return { ...work, links: updated(work.links, "sure"), possible: updated(work.possible, "possible") };
}

function sameLinks(a, b) {
  const cells = (links) => links.map(([i, j]) => `${i}-${j}`).sort().join();
  return cells(a.links) === cells(b.links) && cells(a.possible) === cells(b.possible);
}

// Make the change from `from` to `to`. If another tab has changed the pair since, keep its links
// and its mark, and change only the cells that are still as `from` has them.
function replay(pair, from, to) {
  const now = load(pair);
  if (JSON.stringify(now) === JSON.stringify(from)) return save(pair, to);
  let work = now;
  for (const link of [...from.links, ...from.possible, ...to.links, ...to.possible]) {
    const [was, is, wanted] = [from, now, to].map((each) => kindAt(each, link[0], link[1]));
    if (was !== wanted && is === was) work = withLink(work, link, wanted);
  }
  if (work !== now) save(pair, stamped(work));
}

// For pairs with no work on this page, the latest that another page saved for the same words.
// It is only ever read, and only used when the user asks.
function otherWork() {
  const keys = new Map(pairs.map((pair) => [pair.words, []]));
  for (const key of storedKeys()) {
    const [words, page] = key.slice(PREFIX.length).split("-");
    if (key.startsWith(PREFIX) && page !== PAGE) keys.get(words)?.push(key);
  }
  return pairs.flatMap((pair) => {
    if (load(pair) !== pair.given) return [];
    const found = [pair.v1Key, ...keys.get(pair.words)].map(stored).filter(Boolean);
    const work = found.sort((a, b) => (b.time ?? 0) - (a.time ?? 0))[0];
    const isNews = work?.checked > pair.given.checked || (work && !sameLinks(work, pair.given));
    return isNews ? [{ pair, work }] : [];
  });
}

// The key of such work depends on the links that its page had, so only that page can show it.
function countUnmatchedV1Work() {
  const known = new Set(pairs.map((pair) => pair.v1Key));
  return storedKeys().filter((key) => key.startsWith("wordalign-v1-") && !known.has(key)).length;
}

function jsonLine({ line, score, given, work }) {
  // Checked links are gold, so they lose the model's scores.
  const listed = (links) =>
    JSON.stringify(
      links
        .map((link) => (work.checked ? link.slice(0, 2) : link))
        .sort((a, b) => a[0] - b[0] || a[1] - b[1]),
    );
  const fields = [`"links": ${listed(work.links)}`, `"possible": ${listed(work.possible)}`];
  if (sameLinks(work, given)) fields.push(`"score": ${score}`);
  return `${line.slice(0, -1)}, ${fields.join(", ")}, "checked": ${work.checked}}\n`;
}
