// Incremental search for verbs, with the keyboard interface of an ARIA combobox.
"use strict";

let cachedSearchIndex;

async function loadSearchIndex() {
  const [index, wordForms] = await Promise.all([loadIndex(), loadData("forms")]);
  return (cachedSearchIndex ??= buildSearchIndex(index, wordForms));
}

/** Attach the event handlers to the search field. Its data is loaded when it gets the focus. */
function initialiseSearch() {
  const input = document.getElementById("search");
  const listbox = document.getElementById("matches");
  let matches = [];
  let selectedIndex = 0;

  function setExpanded(isExpanded) {
    listbox.hidden = !isExpanded;
    input.setAttribute("aria-expanded", isExpanded);
    if (!isExpanded || !matches.length) input.removeAttribute("aria-activedescendant");
  }

  function selectMatch(matchIndex) {
    if (!matches.length) return;
    selectedIndex = (matchIndex + matches.length) % matches.length;
    [...listbox.children].forEach((option, optionIndex) =>
      option.setAttribute("aria-selected", optionIndex === selectedIndex));
    input.setAttribute("aria-activedescendant", `match-${selectedIndex}`);
    listbox.children[selectedIndex].scrollIntoView({ block: "nearest" });
  }

  function renderOption({ lemma, count }, matchIndex) {
    const option = createElement("li", { id: `match-${matchIndex}`, role: "option" },
      renderGerman(lemma), createElement("small", {}, formatNumber(count)));
    option.onclick = () => openEntry(lemma);
    return option;
  }

  function showMatches(verbs, placeholder) {
    matches = verbs;
    listbox.replaceChildren(...matches.map(renderOption));
    if (!matches.length) listbox.append(createElement("li.placeholder", {}, placeholder));
    setExpanded(input.value.trim() !== "" && document.activeElement === input);
    selectMatch(0);
  }

  async function updateMatches() {
    if (!cachedSearchIndex) {
      showMatches([], "Loading…");
      try {
        await loadSearchIndex();
      } catch (error) {
        showMatches([], `${error.message} Press Enter to try again.`);
        return;
      }
    }
    showMatches(searchVerbs(cachedSearchIndex, input.value), "No such verb.");
  }

  async function openSelectedEntry() {
    if (!cachedSearchIndex) await updateMatches();
    if (matches.length) openEntry(matches[selectedIndex].lemma);
  }

  function clearInput() {
    input.value = "";
    updateMatches();
  }

  function openEntry(lemma) {
    clearInput();
    input.blur();
    navigateTo(buildHref("verb", lemma));
  }

  const handlersByKey = new Map([
    ["ArrowDown", () => (listbox.hidden ? updateMatches() : selectMatch(selectedIndex + 1))],
    ["ArrowUp", () => selectMatch(selectedIndex - 1)],
    ["Enter", openSelectedEntry],
    ["Escape", clearInput],
  ]);
  input.onkeydown = (event) => {
    if (!handlersByKey.has(event.key) || event.isComposing) return;
    event.preventDefault();
    handlersByKey.get(event.key)();
  };
  input.oninput = input.onfocus = updateMatches;
  input.onblur = () => setExpanded(false);
  // Keep the focus in the input, because blur would hide the listbox before the click event.
  listbox.onmousedown = (event) => event.preventDefault();
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
  });
  if (document.activeElement === input) updateMatches();
}
