// A sortable, paginated table of verbs, whose options are kept in the URL fragment.
"use strict";

const ROWS_PER_PAGE = 100;
const GERMAN_COLLATOR = new Intl.Collator("de");

function readOptions() {
  return new URLSearchParams(location.hash.split("?")[1]);
}

/** Set `changes` in the options of the current URL, without a navigation. */
function writeOptions(changes) {
  const options = new URLSearchParams({ ...Object.fromEntries(readOptions()), ...changes });
  history.replaceState(history.state, "", `${location.hash.split("?")[0]}?${options}`);
}

/** Render `rows` as a table. A checkbox with `checkboxLabel` adds the insignificant ones. */
function renderVerbTable(rows, { checkboxLabel, defaultSort = "count" } = {}) {
  const options = readOptions();
  const hasShares = rows.some((row) => row.share !== undefined);
  const maxCount = rows.reduce((maximum, { count }) => Math.max(maximum, count), 0);
  const comparators = new Map([
    ["count", (a, b) => b.count - a.count],
    ...(hasShares ? [["share", (a, b) => b.share - a.share || b.count - a.count]] : []),
    ["alphabet", (a, b) => GERMAN_COLLATOR.compare(a.lemma, b.lemma)],
  ]);
  const sortSelect = createElement("select", {},
    [...comparators.keys()].map((name) => createElement("option", {}, name)));
  sortSelect.value = comparators.has(options.get("sort")) ? options.get("sort") : defaultSort;
  const showAllCheckbox = createElement("input", { type: "checkbox" });
  showAllCheckbox.checked = options.has("all") ? options.get("all") === "true" : rows.every((row) => row.isMuted);
  const tableBody = createElement("tbody");
  const statusLabel = createElement("span.status", { role: "status" });
  const nextPageButton = createElement("button", {}, "Show more");
  let filteredRows = [];

  function renderRow({ lemma, count, share, isMuted }) {
    return createElement("tr", {},
      createElement("td", {}, renderVerbLink(lemma)),
      createElement("td.number", {}, formatNumber(count)),
      hasShares && createElement("td.number", {}, formatPercentage(share)),
      createElement("td.plot", {}, renderBar(share ?? count / maxCount, { isMuted })));
  }

  /** Append `rowCount` further rows, and return the element of the first. */
  function appendRows(rowCount) {
    const offset = tableBody.children.length;
    for (const row of filteredRows.slice(offset, offset + rowCount)) tableBody.append(renderRow(row));
    nextPageButton.hidden = tableBody.children.length === filteredRows.length;
    return tableBody.children[offset];
  }

  function refreshTable(rowCount) {
    filteredRows = rows.filter((row) => !row.isMuted || showAllCheckbox.checked)
      .sort(comparators.get(sortSelect.value));
    statusLabel.textContent = formatCount(filteredRows.length, "verb");
    tableBody.replaceChildren();
    appendRows(rowCount);
  }

  sortSelect.onchange = showAllCheckbox.onchange = () => {
    refreshTable(ROWS_PER_PAGE);
    writeOptions({ sort: sortSelect.value, all: showAllCheckbox.checked, rows: ROWS_PER_PAGE });
  };
  nextPageButton.onclick = () => {
    appendRows(ROWS_PER_PAGE).querySelector("a").focus();
    writeOptions({ rows: tableBody.children.length });
  };
  refreshTable(Math.max(Number(options.get("rows")) || 0, ROWS_PER_PAGE));
  const headerRow = createElement("tr", {},
    createElement("th", {}, "Verb"),
    createElement("th.number", {}, "Count"),
    hasShares && createElement("th.number", {}, "Share"),
    createElement("td.plot"));
  return [
    createElement("div.controls", {},
      statusLabel,
      createElement("label", {}, "Sort by ", sortSelect),
      checkboxLabel && createElement("label", {}, showAllCheckbox, " ", checkboxLabel)),
    createElement("table.verbs", {}, createElement("thead", {}, headerRow), tableBody),
    nextPageButton,
  ];
}
