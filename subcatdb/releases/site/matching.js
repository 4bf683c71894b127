// Finds verbs by a part of their lemma, by an inflected form, or by a phrase such as "warten auf".
"use strict";

const MAX_MATCHES = 12;
const MAX_PHRASE_WORD_COUNT = 8;
const MatchRank = Object.freeze({ EXACT: 0, WORD_FORM: 1, ALTERNATIVE_SPELLING: 2, PREFIX: 3, SUBSTRING: 4 });
// Factors for the count of a verb, which estimate how often a query means that verb.
const RARE_FORM_WEIGHT = 0.02;
const UNGOVERNED_WEIGHT = 0.002;
// Subjects, reflexives, and the words with which dictionaries show slots and cases.
const PLACEHOLDER = /^(sich|mich|dich|uns|euch|ich|du|er|sie|es|wir|ihr|man|etwas|etw|jemand(e[mns])?|jm?d[mns]?|akk|acc|dat|gen)$/;

function foldSpelling(text) {
  return text.replaceAll("ß", "ss");
}

function removeDiacritics(text) {
  return foldSpelling(text).normalize("NFD").replace(/\p{M}/gu, "");
}

/** Replace the umlauts in `text` with ae, oe and ue. */
function transliterateUmlauts(text) {
  return foldSpelling(text).replace(/[äöü]/g, (umlaut) => `${umlaut.normalize("NFD")[0]}e`);
}

/** Return the tables for `searchVerbs`. A row of `wordForms` is a base, its common and its rare forms. */
function buildSearchIndex({ verbs, verbIndices }, wordForms) {
  const basesByForm = new Map();
  for (const [base, commonForms, rareForms] of wordForms) {
    for (const [forms, weight] of [[commonForms, 1], [rareForms, RARE_FORM_WEIGHT]]) {
      for (const form of new Set(`${forms} ${transliterateUmlauts(forms)}`.split(" "))) {
        if (!basesByForm.has(form)) basesByForm.set(form, []);
        basesByForm.get(form).push({ base, weight });
      }
    }
  }
  return {
    verbs,
    basesByForm,
    getVerb: (lemma) => verbs[verbIndices.get(lemma)],
    particles: new Set(verbs.map(({ particle }) => particle ?? "")).add(""),
    spellings: verbs.map(({ lemma }) => [foldSpelling(lemma), removeDiacritics(lemma), transliterateUmlauts(lemma)]),
  };
}

/** Yield each verb of which `word` is a form with any particle joined on, and the form's weight. */
function* lemmatise(searchIndex, word) {
  const form = foldSpelling(word);
  for (const particle of searchIndex.particles) {
    const prefix = [foldSpelling(particle), transliterateUmlauts(particle)].find((text) => form.startsWith(text));
    if (prefix === undefined) continue;
    const baseForm = form.slice(prefix.length);
    for (const candidate of new Set([baseForm, particle ? baseForm.replace(/^zu/, "") : baseForm])) {
      for (const { base, weight } of (candidate && searchIndex.basesByForm.get(candidate)) || []) {
        const verb = searchIndex.getVerb(particle + base);
        if (verb) yield { verb, weight };
      }
    }
  }
}

/** Yield the matches of `words` as a verb form, its particles and at most one preposition. */
function* matchPhrase(searchIndex, words) {
  for (let prepositionIndex = -1; prepositionIndex < words.length; prepositionIndex++) {
    const preposition = words[prepositionIndex];
    const verbWords = words.filter((_, wordIndex) => wordIndex !== prepositionIndex);
    const citationForm = verbWords.join("");
    for (const form of new Set([citationForm, [...verbWords.slice(1), verbWords[0]].join("")])) {
      for (const { verb, weight } of lemmatise(searchIndex, form)) {
        const count = preposition ? verb.governed.get(preposition) ?? verb.count * UNGOVERNED_WEIGHT : verb.count;
        // "hören auf" is how a dictionary cites hören, although aufhören is more frequent.
        const isCitation = verb.lemma === citationForm && (!preposition || verb.governed.has(preposition));
        yield { verb, rank: isCitation ? MatchRank.EXACT : MatchRank.WORD_FORM, score: count * weight };
      }
    }
  }
}

/** Yield the matches of the verbs whose lemma contains `query`. */
function* matchLemmas({ verbs, spellings }, query) {
  const foldedQuery = foldSpelling(query);
  for (const [verbIndex, verb] of verbs.entries()) {
    const variants = spellings[verbIndex].filter((spelling) => spelling.includes(foldedQuery));
    if (!variants.length) continue;
    let rank = MatchRank.SUBSTRING;
    if (verb.lemma === query) rank = MatchRank.EXACT;
    else if (variants.includes(foldedQuery)) rank = MatchRank.ALTERNATIVE_SPELLING;
    else if (variants.some((spelling) => spelling.startsWith(foldedQuery))) rank = MatchRank.PREFIX;
    yield { verb, rank, score: verb.count };
  }
}

/** Return the verbs that best match `text`, ordered by MatchRank and then by frequency. */
function searchVerbs(searchIndex, text) {
  const allWords = text.normalize("NFC").toLowerCase().replaceAll("|", "").match(/[\p{L}\p{N}]+/gu) ?? [];
  const contentWords = allWords.filter((word) => !PLACEHOLDER.test(word));
  const words = (contentWords.length ? contentWords : allWords).slice(0, MAX_PHRASE_WORD_COUNT);
  if (!words.length) return [];
  const matches = [...matchPhrase(searchIndex, words), ...matchLemmas(searchIndex, words.join(""))];
  matches.sort((a, b) => a.rank - b.rank || b.score - a.score);
  return [...new Set(matches.map(({ verb }) => verb))].slice(0, MAX_MATCHES);
}
