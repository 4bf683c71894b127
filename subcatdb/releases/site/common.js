// Data loading, formatting and DOM construction. Data is inserted only as text nodes, never as HTML.
"use strict";

const CASE_ABBREVIATIONS = new Map([["nom", "Nom."], ["acc", "Akk."], ["dat", "Dat."], ["gen", "Gen."]]);
const SLOT_DESCRIPTIONS = new Map([
  ["n", "subject"], ["x", "expletive es"], ["a", "accusative"], ["d", "dative"], ["g", "genitive"],
  ["r", "reflexive"], ["r.acc", "accusative reflexive"], ["r.dat", "dative reflexive"],
  ["k", "predicative"], ["als", "als phrase"], ["p", "preposition"], ["loc", "place"], ["dir", "direction"],
  ["i", "infinitive"], ["S-2", "verb-second clause"], ["S-dass", "dass clause"], ["S-ob", "ob clause"],
  ["S-w", "w clause"], ["-", "no argument"],
]);
const NUMBER_FORMAT = new Intl.NumberFormat("en");

const requestsByName = new Map();
const dataByName = new Map();

// The JSONP callback that each script in data/ calls. Its name is part of that file format.
window.received = (name, data) => dataByName.set(name, data);

/** Load data/`name`.js, at most once, and return a promise of its data. */
function loadData(name) {
  if (!requestsByName.has(name)) {
    requestsByName.set(name, new Promise((resolve, reject) => {
      const script = createElement("script", { src: `data/${name}.js` });
      // A truncated file loads without an error, but does not call the callback.
      script.onload = script.onerror = () => {
        script.remove();
        if (dataByName.has(name)) return resolve(dataByName.get(name));
        requestsByName.delete(name);
        return reject(new Error(`The file data/${name}.js could not be loaded.`));
      };
      document.head.append(script);
    }));
  }
  return requestsByName.get(name);
}

/** Return the item at `itemIndex` of the list `name`, which is split into numbered files. */
async function loadItem({ itemsPerFile }, name, itemIndex) {
  return (await loadData(`${name}-${Math.floor(itemIndex / itemsPerFile)}`))[itemIndex % itemsPerFile];
}

function formatNumber(value) {
  return NUMBER_FORMAT.format(value);
}

function formatCount(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function formatPercentage(share) {
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

/** Format a `key` such as "auf.acc" as "auf + Akk.". */
function formatPreposition(key) {
  const [preposition, grammaticalCase] = key.split(".");
  const abbreviation = CASE_ABBREVIATIONS.get(grammaticalCase);
  return abbreviation ? `${preposition} + ${abbreviation}` : `${key}, case unclear`;
}

/** Describe `slots` such as ["n", "p:auf.acc"] as "subject + phrase with auf (Akk.)". */
function describeSlots(slots) {
  const describeSlot = (slot) => {
    const [, preposition, grammaticalCase] = slot.split(/[:.]/);
    if (!slot.startsWith("p:")) return SLOT_DESCRIPTIONS.get(slot) ?? slot;
    return `phrase with ${preposition}${grammaticalCase ? ` (${CASE_ABBREVIATIONS.get(grammaticalCase)})` : ""}`;
  };
  return slots.map(describeSlot).join(" + ");
}

function describeFrame(frame) {
  const [baseFrame, preposition] = frame.split(":");
  return describeSlots(baseFrame.match(/S-\w+|./g).map((slot) => (slot === "p" && preposition ? `p:${preposition}` : slot)));
}

/** Return the URL fragment that displays `key` on the page `route`. */
function buildHref(route, key) {
  return `#/${route}/${encodeURIComponent(key)}`;
}

/** Create an element from a `selector` such as "a.notation". Falsy `children` other than 0 are omitted. */
function createElement(selector, attributes = {}, ...children) {
  const [tagName, ...classNames] = selector.split(".");
  const element = document.createElement(tagName);
  element.classList.add(...classNames);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

function joinElements(elements, separator) {
  return elements.map((element, elementIndex) => [elementIndex > 0 && separator, element]);
}

function renderGerman(text) {
  return createElement("span", { lang: "de" }, text);
}

function renderVerbLink(lemma) {
  return createElement("a", { href: buildHref("verb", lemma), lang: "de" }, lemma);
}

function renderSection(heading, ...content) {
  return createElement("section", {}, createElement("h2", {}, heading), content);
}

/** Render the title of a page, with the `subtitle` below it. */
function renderPageHeader(title, ...subtitle) {
  return [createElement("h1", {}, title), createElement("p.lead", {}, subtitle)];
}

/** Render `items` with `renderItems` in a collapsed element. Return false if there are none. */
function renderCollapsed(summary, items, renderItems) {
  return items.length > 0
    && createElement("details", {}, createElement("summary", {}, summary), renderItems(items));
}

/** Render a bar of a `length` in [0, 1], with an optional interval from `low` to `high`. */
function renderBar(length, { isMuted = false, low, high } = {}) {
  const formatWidth = (fraction) => `${100 * Math.min(1, fraction)}%`;
  const fill = createElement(isMuted ? "span.fill.muted" : "span.fill");
  fill.style.width = formatWidth(length);
  const chart = createElement("span.chart", { "aria-hidden": "true" }, fill);
  if (high !== undefined) {
    const interval = createElement("span.interval");
    Object.assign(interval.style, { left: formatWidth(low), width: formatWidth(high - low) });
    chart.append(interval);
  }
  return chart;
}

/** Render `links`, each with an `href`, a `label` and a `count`, as a list of chips. */
function renderChips(links) {
  const renderChip = ({ href, label, count }) => createElement("li", {},
    createElement("a", { href }, renderGerman(label), " ", createElement("small", {}, formatNumber(count))));
  return createElement("ul.chips", {}, links.map(renderChip));
}

function renderVerbChips(verbs) {
  return renderChips(verbs.map(({ lemma, count }) => ({ href: buildHref("verb", lemma), label: lemma, count })));
}

/** Return a copy of `items` in descending order of their property `key`. */
function sortDescending(items, key) {
  return [...items].sort((a, b) => b[key] - a[key]);
}
