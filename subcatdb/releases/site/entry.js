// The dictionary entry of one verb. A section without content renders as a falsy value.
"use strict";

const SUGGESTION_PREFIX_LENGTH = 4;
const ROLE_LABELS = new Map([["governed", "governed"], ["loc", "place"], ["dir", "direction"]]);

async function renderEntryPage(index, lemma) {
  const verbIndex = index.verbIndices.get(lemma);
  if (verbIndex === undefined) return renderUnknownVerbPage(lemma);
  const verb = await loadItem(index, "entries", verbIndex);
  const renderVerb = (other) => (index.verbIndices.has(other) ? renderVerbLink(other) : renderGerman(other));
  return [
    createElement("h1.headword", { lang: "de" }, verb.lemma),
    createElement("p.conjugation", { lang: "de" }, verb.conjugation),
    createElement("p.metadata", {},
      verb.particle && createElement("span", {},
        createElement("a", { href: buildHref("particle", verb.particle), lang: "de" }, verb.particle),
        " + ", renderVerb(verb.base)),
      createElement("span", {}, formatCount(verb.count, "instance")),
      createElement("span", {}, `${formatPercentage(verb.passive_share)} passive`)),
    createElement("div.entry", {},
      createElement("div", {}, renderSenses(verb), renderPatterns(verb)),
      createElement("div", {},
        renderExpressions(verb), renderAlternations(verb), renderPrepositions(verb),
        renderVerbFillers(verb), renderAnalyses(verb, renderVerb)),
      createElement("div", {}, renderFrames(verb))),
    verb.particle_verbs.length > 0 && renderSection("With a particle", renderVerbChips(verb.particle_verbs)),
  ];
}

async function renderUnknownVerbPage(lemma) {
  const searchIndex = await loadSearchIndex();
  const matches = searchVerbs(searchIndex, lemma);
  return [
    renderPageHeader("Not in this dictionary", "There is no entry for ", renderGerman(lemma), "."),
    renderVerbChips(matches.length ? matches : searchVerbs(searchIndex, lemma.slice(0, SUGGESTION_PREFIX_LENGTH))),
  ];
}

function renderPatterns(verb) {
  const renderDetails = ({ example, phrase, fillers }) => [
    example ? renderExample(example) : phrase && createElement("p.example", { lang: "de" }, phrase),
    renderFillers(fillers),
  ];
  return renderSection("Patterns",
    renderDistribution("pattern", verb.patterns, verb.main_patterns, renderDetails),
    cloneTemplate("legend"));
}

function renderFrames(verb) {
  const renderDetails = ({ frame }) => {
    const example = verb.examples.find((candidate) => candidate.frame === frame);
    return example && renderExample(example);
  };
  return renderSection("Frames",
    createElement("p.hint", {}, "The same instances in a fixed inventory of 38 frames, where a preposition may be an adjunct."),
    renderDistribution("frame", verb.frames, verb.main_frames, renderDetails));
}

/** Render `items`, which are of the `kind` "pattern" or "frame". Those not in `mainKeys` are collapsed. */
function renderDistribution(kind, items, mainKeys, renderDetails) {
  const maxShare = Math.max(...items.map(({ high }) => high));
  const renderRow = (item) => {
    const isMuted = item.significant === false;
    return createElement("li", {},
      createElement("span.reading", { lang: "de" }, item.reading),
      createElement("span.name", {}, renderNotation(kind, item[kind]), isMuted && createElement("small", {}, "may be noise")),
      createElement("span.plot", {},
        renderBar(item.share / maxShare, { isMuted, low: item.low / maxShare, high: item.high / maxShare })),
      createElement("span.frequency", {}, formatPercentage(item.share), createElement("small", {}, formatNumber(item.count))),
      renderDetails(item));
  };
  const renderList = (rows) => createElement(`ol.distribution.${kind}s`, {}, rows.map(renderRow));
  const isMain = (item) => mainKeys.includes(item[kind]);
  const minorItems = items.filter((item) => !isMain(item));
  const minorShare = minorItems.reduce((sum, { share }) => sum + share, 0);
  const summary = `${formatCount(minorItems.length, `more ${kind}`)} (${formatPercentage(minorShare)})`;
  return [renderList(items.filter(isMain)), renderCollapsed(summary, minorItems, renderList)];
}

/** Render a link to the pattern or frame `key`. A line can break only between its slots. */
function renderNotation(kind, key) {
  return createElement("a.notation", { href: buildHref(kind, key) }, renderUnbreakableWords(key));
}

function renderUnbreakableWords(text) {
  return joinElements(text.split(" ").map((word) => createElement("span.word", {}, word)), " ");
}

function renderExample(example) {
  const source = [example.corpus, example.document, example.line && `line ${example.line}`].filter(Boolean);
  return createElement("p.example", {},
    renderGerman(renderMarkedText(example)), " ", createElement("cite", {}, source.join(", ")));
}

function renderMarkedText({ text, marks }) {
  // The offsets count code points, but string indices count UTF-16 code units.
  const codePoints = [...text];
  const sliceText = (start, end) => codePoints.slice(start, end).join("");
  const segments = [];
  let offset = 0;
  for (const [start, end, label] of marks) {
    const tagName = label === "verb" ? "b" : "u";
    segments.push(sliceText(offset, start), createElement(tagName, { "data-slot": label }, sliceText(start, end)));
    offset = end;
  }
  return [segments, sliceText(offset)];
}

function renderFillers(fillers) {
  const renderSlot = ([slot, slotFillers]) => [
    createElement("dt", {}, slot.startsWith("p:") ? renderGerman(`${slot.slice("p:".length)} …`) : describeSlots([slot])),
    createElement("dd", { lang: "de" }, joinElements(slotFillers.map(({ head }) => createElement("span", {}, head)), ", ")),
  ];
  return fillers.length > 0 && createElement("dl.fillers", {}, groupBy(fillers, ({ slot }) => slot).map(renderSlot));
}

/** Render the fillers of the whole verb. Only a release of format 1 has none for its patterns. */
function renderVerbFillers({ patterns, fillers }) {
  return fillers.length > 0 && patterns.every((pattern) => pattern.fillers.length === 0)
    && renderSection("Typical words", renderFillers(fillers));
}

function renderSenses({ senses }) {
  const renderRow = ({ sense, count, share, patterns, example }) => createElement("li", {},
    createElement("strong", {}, sense), " ",
    createElement("small", {}, `${formatPercentage(share)}, ${formatCount(count, "instance")}`), " ",
    joinElements(patterns.map((pattern) => renderNotation("pattern", pattern)), " "),
    example && renderExample(example));
  return senses.length > 0 && renderSection("Senses", createElement("ol.spaced", {}, senses.map(renderRow)));
}

function renderAlternations({ alternations }) {
  const renderRow = ({ name, pattern_1: basicPattern, pattern_2: otherPattern, fillers }) => createElement("li", {},
    createElement("a", { href: buildHref("alternation", name) }, name), " ",
    createElement("span.notation", {}, renderUnbreakableWords(`${basicPattern} ↔ ${otherPattern}`)),
    createElement("p.example", { lang: "de" }, fillers.join(", ")));
  return alternations.length > 0
    && renderSection("Alternations", createElement("ul.spaced", {}, alternations.map(renderRow)));
}

function renderPrepositions({ prepositions }) {
  const maxShare = Math.max(...prepositions.map(({ share }) => share));
  const renderRow = (phrase) => {
    const key = [phrase.preposition, phrase.case].filter(Boolean).join(".");
    const roleLabel = ROLE_LABELS.get(phrase.role);
    return createElement("li", {},
      createElement("span", {},
        createElement("a", { href: buildHref("preposition", key), lang: "de" }, formatPreposition(key)),
        roleLabel && [" ", createElement("small.tag", {}, roleLabel)]),
      renderBar(phrase.share / maxShare, { isMuted: !roleLabel }),
      createElement("span.number", {}, formatPercentage(phrase.share)));
  };
  return prepositions.length > 0
    && renderSection("Prepositions", createElement("ul.prepositions", {}, prepositions.map(renderRow)));
}

function renderExpressions({ expressions }) {
  const renderRow = ({ expression, count }) =>
    createElement("li", {}, renderGerman(expression), " ", createElement("small", {}, formatNumber(count)));
  return expressions.length > 0
    && renderSection("Expressions", createElement("ul.expressions", {}, expressions.map(renderRow)));
}

function renderAnalyses({ cluster, compositionality }, renderVerb) {
  const renderRow = (term, { stale }, ...content) => [
    createElement("dt", {}, term),
    createElement("dd", {}, content, stale && createElement("small", {}, " (out of date)")),
  ];
  const renderInterval = ({ low, high }) =>
    low !== null && createElement("small", {}, ` ${low.toFixed(2)} to ${high.toFixed(2)}`);
  return (cluster || compositionality) && renderSection("Meaning",
    createElement("dl.analyses", {},
      cluster && renderRow("cluster", cluster,
        cluster.members.length ? joinElements(cluster.members.map(renderVerb), ", ") : cluster.name),
      compositionality && renderRow("particle", compositionality,
        `compositionality ${compositionality.score.toFixed(2)}`, renderInterval(compositionality))),
    compositionality && createElement("p.hint", {}, "The higher the score, the more the verb keeps of the meaning of its base."));
}
