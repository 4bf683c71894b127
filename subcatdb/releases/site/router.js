// Renders the page for the URL fragment, such as #/verb/warten or #/frame/np:auf?sort=share.
//
// The options of a list are in the fragment. The scroll position, the open folds and the focus are
// the view state, which belongs to an entry of the session history.
"use strict";

const RENDERERS_BY_ROUTE = new Map([
  ["verb", renderEntryPage],
  ["verbs", renderVerbsPage],
  ["about", renderAboutPage],
  ...[...CATEGORY_KINDS.values()].flatMap((kind) => [
    [kind.name, async (index) => kind.renderOverview(await loadData(kind.name), index)],
    [kind.route, (index, key) => renderCategoryPage(index, kind, key)],
  ]),
]);
const SITE_TITLE = document.title;
const FOCUSABLE_SELECTOR = "a, button, input, select, summary";

const main = document.querySelector("main");
const viewStatesByEntryId = new Map();
let cachedIndex;
let navigationCount = 0;
/** The history entry whose page is displayed; null while a page loads or after it failed. */
let displayedEntryId = null;
let lastFocusedElement = null;

/** Return the index of verbs. */
async function loadIndex() {
  const data = await loadData("index");
  if (!cachedIndex) {
    const verbs = data.verbs.map(([lemma, count, particle, governed]) =>
      ({ lemma, count, particle, governed: new Map(Object.entries(governed)) }));
    const verbIndices = new Map(verbs.map(({ lemma }, verbIndex) => [lemma, verbIndex]));
    cachedIndex = { ...data, verbs, verbIndices };
  }
  return cachedIndex;
}

function captureViewState() {
  return {
    scrollY: window.scrollY,
    openFolds: [...main.querySelectorAll("details")].map((fold) => fold.open),
    focusIndex: [...main.querySelectorAll(FOCUSABLE_SELECTOR)].indexOf(lastFocusedElement),
  };
}

function restoreViewState({ scrollY = 0, openFolds = [], focusIndex = -1 }, shouldMoveFocus) {
  main.querySelectorAll("details").forEach((fold, foldIndex) => {
    fold.open = openFolds[foldIndex] ?? fold.open;
  });
  lastFocusedElement = main.querySelectorAll(FOCUSABLE_SELECTOR)[focusIndex] ?? null;
  if (shouldMoveFocus) (lastFocusedElement ?? main).focus({ preventScroll: true });
  window.scrollTo(0, scrollY);
}

function renderFailure(error) {
  const retryButton = createElement("button.retry", {}, "Try again");
  retryButton.onclick = handleNavigation;
  return [renderPageHeader("This page cannot be shown", error.message), retryButton];
}

/** Display the page for the current URL. `event` is undefined on the initial load. */
async function handleNavigation(event) {
  if (displayedEntryId !== null) viewStatesByEntryId.set(displayedEntryId, captureViewState());
  displayedEntryId = null;
  const navigationId = ++navigationCount;
  if (!history.state) history.replaceState({ entryId: `${performance.timeOrigin}-${navigationId}` }, "");
  const { entryId, viewState: persistedViewState } = history.state;
  const [, route, encodedKey = ""] = location.hash.split("?")[0].split("/");
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === `#/${route}` ? "page" : "false");
  }
  main.replaceChildren(createElement("p.loading", { role: "status" }, "Loading…"));

  const renderPage = RENDERERS_BY_ROUTE.get(route) ?? renderHomePage;
  let content;
  let hasFailed = false;
  try {
    content = await renderPage(await loadIndex(), decodeURIComponent(encodedKey).normalize("NFC"));
  } catch (error) {
    content = renderFailure(error);
    hasFailed = true;
  }
  // A later navigation supersedes this one.
  if (navigationId !== navigationCount) return;
  main.replaceChildren(createElement("div", {}, content));
  document.title = RENDERERS_BY_ROUTE.has(route)
    ? `${main.querySelector("h1").textContent} · ${SITE_TITLE}`
    : SITE_TITLE;
  const viewState = hasFailed ? {} : viewStatesByEntryId.get(entryId) ?? persistedViewState ?? {};
  restoreViewState(viewState, Boolean(event) && document.activeElement.id !== "search");
  displayedEntryId = hasFailed ? null : entryId;
}

/** Go to the fragment `hash`. If that is the current page and it failed to load, load it again. */
function navigateTo(hash) {
  if (hash !== location.hash) location.hash = hash;
  else if (displayedEntryId === null) handleNavigation();
}

history.scrollRestoration = "manual";
// Unlike hashchange, popstate also fires between two entries that have the same fragment.
window.addEventListener("popstate", handleNavigation);
// The view state must also survive a reload, or a visit to another site.
window.addEventListener("beforeunload", () => {
  if (displayedEntryId !== null) history.replaceState({ ...history.state, viewState: captureViewState() }, "");
});
// Safari does not focus a link that is clicked.
for (const eventType of ["focusin", "click"]) {
  main.addEventListener(eventType, ({ target }) => {
    lastFocusedElement = target.closest(FOCUSABLE_SELECTOR) ?? lastFocusedElement;
  });
}
initialiseSearch();
handleNavigation();
