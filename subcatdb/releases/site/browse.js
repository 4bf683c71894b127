// The home page, the About page, and the pages that list verbs by letter and by category.
//
// A category is a pattern, frame, preposition, alternation or particle. It has a `key`, an instance
// `count`, and the number of `verbs` for which it is significant.
"use strict";

const MAX_EXPANDED_CATEGORIES = 12;
const HOME_PAGE_CHIP_COUNT = 16;
const NOISE_CHECKBOX_LABEL = "Also where it may be noise";

const CATEGORY_KINDS = new Map([
  {
    name: "patterns",
    route: "pattern",
    describe: (key) => describeSlots(key.split(" ")),
    checkboxLabel: NOISE_CHECKBOX_LABEL,
    renderOverview: (patterns) => renderGroupedOverview("Patterns", "patterns", patterns,
      ({ key }) => describeSlots(key.split(" ").map((slot) => slot.split(/[:.]/)[0]))),
  },
  {
    name: "frames",
    route: "frame",
    describe: describeFrame,
    checkboxLabel: NOISE_CHECKBOX_LABEL,
    renderOverview: (frames) =>
      renderGroupedOverview("Frames", "frames", frames, ({ key }) => describeFrame(key.split(":")[0])),
  },
  {
    name: "prepositions",
    route: "preposition",
    formatKey: formatPreposition,
    describe: () => "The verbs that govern this preposition",
    checkboxLabel: "Also verbs that merely occur with it",
    renderOverview: renderPrepositionsPage,
  },
  {
    name: "alternations",
    route: "alternation",
    describe: (key, index) => [renderGerman(index.alternations[key] ?? ""), ". The counts are those of the second pattern."],
    renderOverview: renderAlternationsPage,
  },
  {
    name: "particles",
    route: "particle",
    describe: () => "The verbs with this separable particle",
    omitsShares: true,
    renderOverview: (particles) => [
      renderPageHeader("Particles", "Beside each, the number of its verbs."),
      renderCategoryChips("particles", sortDescending(particles, "verbs")),
    ],
  },
].map((kind) => [kind.name, { formatKey: (key) => key, ...kind }]));

function cloneTemplate(id) {
  return document.getElementById(id).content.cloneNode(true);
}

function groupBy(items, getKey) {
  return [...Map.groupBy(items, getKey)];
}

function renderCategoryChips(kindName, categories) {
  const { route, formatKey } = CATEGORY_KINDS.get(kindName);
  return renderChips(categories.map(({ key, verbs }) => ({ href: buildHref(route, key), label: formatKey(key), count: verbs })));
}

async function renderHomePage(index) {
  const selectTop = (items, key) => sortDescending(items, key).slice(0, HOME_PAGE_CHIP_COUNT);
  const renderTopCategories = async (heading, kindName) => {
    const categories = (await loadData(kindName)).filter(({ verbs }) => verbs > 0);
    return categories.length > 0 && renderSection(heading, renderCategoryChips(kindName, selectTop(categories, "verbs")));
  };
  return [
    cloneTemplate("home"),
    renderSection("Commonest verbs", renderVerbChips(selectTop(index.verbs, "count"))),
    renderSection("By letter", renderLetterLinks(index)),
    await Promise.all([
      renderTopCategories("Patterns with the most verbs", "patterns"),
      renderTopCategories("Prepositions governed by the most verbs", "prepositions"),
      renderTopCategories("Alternations", "alternations"),
    ]),
  ];
}

function renderAboutPage() {
  const page = cloneTemplate("about");
  for (const button of page.querySelectorAll("button.copy")) {
    button.onclick = async () => {
      const citation = button.previousElementSibling;
      getSelection().selectAllChildren(citation);
      // The clipboard is unavailable on a host without HTTPS. The text then remains selected.
      await navigator.clipboard?.writeText(citation.textContent).then(() => { button.textContent = "Copied"; }, () => {});
    };
  }
  return page;
}

function renderGroupedOverview(title, kindName, categories, getGroupName) {
  const renderItems = (items) => renderCategoryChips(kindName, items);
  const renderGroup = ([groupName, items]) => {
    const sortedItems = sortDescending(items, "verbs");
    const collapsedItems = sortedItems.slice(MAX_EXPANDED_CATEGORIES);
    return [
      createElement("dt", {}, groupName),
      createElement("dd", {},
        renderItems(sortedItems.slice(0, MAX_EXPANDED_CATEGORIES)),
        renderCollapsed(`${formatNumber(collapsedItems.length)} more`, collapsedItems, renderItems)),
    ];
  };
  const renderGroups = (items) =>
    createElement("dl.groups", {}, groupBy(sortDescending(items, "count"), getGroupName).map(renderGroup));
  const noise = categories.filter(({ verbs }) => verbs === 0);
  return [
    renderPageHeader(title, "Beside each, the number of verbs that have it beyond noise."),
    renderGroups(categories.filter(({ verbs }) => verbs > 0)),
    renderCollapsed(`${formatNumber(noise.length)} that may be noise with every verb`, noise, renderGroups),
  ];
}

function renderPrepositionsPage(prepositions) {
  const groups = groupBy(sortDescending(prepositions, "verbs"), ({ key }) => key.split(".")[0]);
  const isGoverned = ([, cases]) => cases[0].verbs > 0;
  const ungovernedGroups = groups.filter((group) => !isGoverned(group));
  const renderGroup = ([preposition, cases]) => [
    createElement("dt", { lang: "de" }, preposition),
    createElement("dd", {}, renderCategoryChips("prepositions", cases)),
  ];
  const renderGroups = (items) => createElement("dl.groups.narrow", {}, items.map(renderGroup));
  return [
    renderPageHeader("Prepositions", "Beside each, the number of verbs that govern it."),
    renderGroups(groups.filter(isGoverned)),
    renderCollapsed(`${formatNumber(ungovernedGroups.length)} that no verb governs`, ungovernedGroups, renderGroups),
  ];
}

function renderAlternationsPage(alternations, index) {
  const renderRow = (alternation) => [
    createElement("dt", {}, renderCategoryChips("alternations", [alternation])),
    createElement("dd", { lang: "de" }, index.alternations[alternation.key]),
  ];
  return [
    renderPageHeader("Alternations", "Pairs of patterns of one verb between which the same words move. ",
      alternations.length ? "Beside each, the number of its verbs." : "None was found in this corpus."),
    createElement("dl.groups.alternations", {}, sortDescending(alternations, "verbs").map(renderRow)),
  ];
}

function getInitial({ lemma }) {
  return [...removeDiacritics(lemma)][0].toUpperCase();
}

function renderLetterLinks(index, currentLetter) {
  const letters = [...new Set(index.verbs.map(getInitial))].sort(GERMAN_COLLATOR.compare);
  return createElement("ul.chips.letters", {}, letters.map((letter) => createElement("li", {},
    createElement("a", { href: buildHref("verbs", letter), "aria-current": letter === currentLetter }, letter))));
}

/** Render the verbs that start with `letter`, or all verbs if it is empty. */
function renderVerbsPage(index, letter) {
  const verbs = index.verbs.filter((verb) => !letter || getInitial(verb) === letter);
  return [
    createElement("h1", {}, letter ? `Verbs with ${letter}` : "Verbs"),
    renderLetterLinks(index, letter),
    renderVerbTable(verbs, { defaultSort: letter ? "alphabet" : "count" }),
  ];
}

/** Render the verbs of the category `key`, which is of a `kind` in CATEGORY_KINDS. */
async function renderCategoryPage(index, kind, key) {
  const categoryIndex = (await loadData(kind.name)).findIndex((category) => category.key === key);
  if (categoryIndex < 0) return renderPageHeader("Not in this dictionary", `No verb has ${key}.`);
  const rows = (await loadItem(index, kind.name, categoryIndex)).map(([verbIndex, count, isSignificant]) => {
    const verb = index.verbs[verbIndex];
    return { lemma: verb.lemma, count, share: kind.omitsShares ? undefined : count / verb.count, isMuted: !isSignificant };
  });
  return [renderPageHeader(kind.formatKey(key), kind.describe(key, index)), renderVerbTable(rows, kind)];
}
