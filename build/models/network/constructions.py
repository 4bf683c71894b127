"""Generates annotated sentences with constructions, forms and spellings that are rare in text."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from build.models.network.annotations import PhraseAnnotation, SentenceAnnotation, VerbAnnotation
from subcatdb.frames import Auxiliary, Case, Passive, Slot, split_frame
from subcatdb.instances import HeadType
from subcatdb.morphology.conjugation import build_paradigm, find_irregular_root
from subcatdb.morphology.vocabulary import load_vocabulary
from subcatdb.tagging.clauses.statistics import get_verb_rates
from subcatdb.tagging.frame_selection import COPULAR_FRAME, format_frame, select_base_frame
from subcatdb.tagging.network.outputs import POINTER_BY_SLOT, PhrasePointer, VerbPointer
from subcatdb.word_lists import AUXILIARIES, COPULAS

_DIRECTORY = Path(__file__).parent
_MIN_VERB_COUNT = 100
_PERSONS = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl")
_ARTICLES = {
    "m": "der den dem des",
    "f": "die die der der",
    "n": "das das dem des",
    "p": "die die den der",
}
_POSSESSIVE_ENDINGS = {"m": ",en,em,es", "f": "e,e,er,er", "n": ",,em,es", "p": "e,e,en,er"}
_PRONOUNS = dict(
    zip(
        _PERSONS,
        (
            "ich mich mir",
            "du dich dir",
            "er ihn ihm",
            "wir uns uns",
            "ihr euch euch",
            "sie sie ihnen",
        ),
        strict=True,
    )
)
_AUXILIARY_FORMS = {
    "haben": ["habe hast hat haben habt haben", "hatte hattest hatte hatten hattet hatten"],
    "sein": ["bin bist ist sind seid sind", "war warst war waren wart waren"],
    "werden": ["werde wirst wird werden werdet werden", "wurde wurdest wurde wurden wurdet wurden"],
    "bekommen": [
        "bekomme bekommst bekommt bekommen bekommt bekommen",
        "kriege kriegst kriegt kriegen kriegt kriegen",
        "bekam bekamst bekam bekamen bekamt bekamen",
    ],
    "modal": [
        "werde wirst wird werden werdet werden",
        "kann kannst kann können könnt können",
        "muss musst muss müssen müsst müssen",
        "sollte solltest sollte sollten solltet sollten",
    ],
}
_CASE_BY_SLOT_NAME = {"a": Case.ACCUSATIVE, "d": Case.DATIVE, "g": Case.GENITIVE}


@dataclass
class _Phrase:
    """Words of a sentence. With a `pointer`, they are that target of the verb."""

    words: list[str]
    pointer: VerbPointer | None = None
    head_type: HeadType = HeadType.OTHER
    case: Case | None = None
    preposition: str | None = None
    has_determiner: bool = False
    person: str = "3sg"
    is_verb: bool = False


@dataclass
class _Clause:
    """A verb and its phrases, before they are ordered."""

    particle: str
    base: str
    second_prefix: str
    subject: _Phrase | None
    phrases: list[_Phrase]
    frame: str
    classes: dict[str, Any]
    finite: _Phrase = field(default_factory=lambda: _Phrase([]))
    final_verbs: list[_Phrase] = field(default_factory=list)


def _read_rows(file_name: str) -> list[list[str]]:
    lines = (_DIRECTORY / file_name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


class _Generator:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.templates = _read_rows("constructions.tsv")
        self.fillers: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for name, gender, words in _read_rows("fillers.tsv"):
            self.fillers[name] += [(gender, word) for word in words.split()]
        self.verbs_by_transitivity: dict[bool, list[str]] = {True: [], False: []}
        for (particle, base), count in load_vocabulary().counts.items():
            rates = get_verb_rates(particle + base, particle or None)
            is_plain = max(rates.get("r", 0), rates.get("d", 0), rates.get("es", 0)) < 150
            if count >= _MIN_VERB_COUNT and is_plain and base not in AUXILIARIES | COPULAS:
                weight = 8 if find_irregular_root(base) and not particle else 1
                if not 100 < rates.get("a", 0) < 450:
                    self.verbs_by_transitivity[rates.get("a", 0) > 100] += [
                        f"{particle}|{base}"
                    ] * weight

    def is_drawn(self, probability: float) -> bool:
        return self.rng.random() < probability

    def make_noun_phrase(self, filler: str, case: Case, pointer: VerbPointer | None) -> _Phrase:
        case_index = list(Case).index(case)
        pronoun_probability = 0.55 if pointer is VerbPointer.SUBJECT else 0.35
        if filler == "person" and case is not Case.GENITIVE and self.is_drawn(pronoun_probability):
            person = self.rng.choice([*_PERSONS[:5], "1sg", "2sg"])
            return _Phrase(
                [_PRONOUNS[person].split()[case_index]],
                pointer,
                HeadType.PRONOUN,
                case,
                person=person,
            )
        gender, noun = self.rng.choice(self.fillers[filler])
        if gender == "-":
            head_type = HeadType.NAME if filler == "name" else HeadType.NOUN
            return _Phrase(
                noun.split("_"), pointer, head_type if noun.istitle() else HeadType.OTHER
            )
        determiner = _ARTICLES[gender].split()[case_index]
        if self.is_drawn(0.35):
            stem = self.rng.choice(
                ["mein", "sein", "kein", "unser", *(["ein"] * 3 * (gender != "p"))]
            )
            determiner = stem + _POSSESSIVE_ENDINGS[gender].split(",")[case_index]
        if case is Case.GENITIVE and gender in "mn":
            noun += "es" if noun[-1] in "stzd" else "s"
        elif case is Case.DATIVE and gender == "p" and noun[-1] not in "ns":
            noun += "n"
        person = "3pl" if gender == "p" else "3sg"
        return _Phrase(
            [determiner, noun], pointer, HeadType.NOUN, case, has_determiner=True, person=person
        )

    def make_phrase(self, specification: str, subject_person: str) -> _Phrase:
        name, _, filler = specification.rpartition(":")
        if filler in ("r.acc", "r.dat"):
            case = Case(filler[2:])
            word = _PRONOUNS[subject_person].split()[list(Case).index(case)]
            is_case_visible = subject_person in ("1sg", "2sg") or case is Case.DATIVE
            word = "sich" if subject_person[0] == "3" else word
            return _Phrase(
                [word], VerbPointer.REFLEXIVE, HeadType.PRONOUN, case if is_case_visible else None
            )
        if name == "correlate":
            word = ("dar" if filler[0] in "aiuü" else "da") + filler
            return _Phrase([word], VerbPointer.FRAME_PP, HeadType.PRONOUN, preposition=filler)
        if name.startswith("p:"):
            _, preposition, case_name = split_frame(name)
            phrase = self.make_noun_phrase(filler, Case(case_name or ""), VerbPointer.FRAME_PP)
            return replace(phrase, words=[str(preposition), *phrase.words], preposition=preposition)
        pointer = POINTER_BY_SLOT[Slot(name)] if name else None
        while True:
            phrase = self.make_noun_phrase(
                filler, _CASE_BY_SLOT_NAME.get(name, Case.NOMINATIVE), pointer
            )
            if phrase.person != subject_person or subject_person[0] == "3":  # Not a reflexive.
                return replace(phrase, words=["als", *phrase.words]) if name == "als" else phrase

    def make_clause(self, template: list[str]) -> _Clause:
        _, verbs, subject_kind, *rest = template
        specifications = " ".join(rest).split()
        has_object = "a:thing" in specifications
        verb = self.rng.choice(
            self.verbs_by_transitivity[has_object] if verbs == "*" else verbs.split()
        )
        verb, _, second_prefix = verb.partition("+")
        particle, _, base = verb.rpartition("|")
        subject = None
        if subject_kind == "x":
            subject = _Phrase(["es"], VerbPointer.SUBJECT, HeadType.PRONOUN)
        elif subject_kind != "-":
            subject = self.make_noun_phrase(subject_kind, Case.NOMINATIVE, VerbPointer.SUBJECT)
        phrases = [
            self.make_phrase(s, subject.person if subject else "3sg") for s in specifications
        ]
        for phrase in [p for p in phrases if p.pointer is VerbPointer.ACCUSATIVE][1:]:
            phrase.pointer = VerbPointer.SECOND_ACCUSATIVE
        pointers = {phrase.pointer for phrase in phrases}
        slots = {slot for slot in map(Slot, "adrp") if POINTER_BY_SLOT[slot] in pointers}
        base_frame = select_base_frame(
            frozenset(slots | {Slot("x" if subject_kind == "x" else "n")})
        )
        preposition = next(
            (p.preposition for p in phrases if p.preposition and "p" in base_frame), None
        )
        has_correlate = any(s.startswith("correlate") for s in specifications)
        classes = {
            "passive": Passive.NONE,
            "auxiliary": None,
            "has_subject": subject is not None,
            "clause_type": Slot.DASS_CLAUSE if has_correlate else None,
        }
        frame = COPULAR_FRAME if base in COPULAS else format_frame(base_frame, preposition).frame
        return _Clause(particle, base, second_prefix, subject, phrases, frame, classes)

    def inflect_verb(self, base: str, inflection: str) -> str:
        if base in _AUXILIARY_FORMS and base != "bekommen" and inflection in _PERSONS:
            return self.inflect_auxiliary(base, inflection).words[0]
        entries = {
            f: e.weight for f, e in build_paradigm(base).items() if inflection in e.inflections
        }
        return self.rng.choices(list(entries), [weight**0.8 for weight in entries.values()])[0]

    def inflect_auxiliary(self, name: str, person: str) -> _Phrase:
        return _Phrase([self.rng.choice(_AUXILIARY_FORMS[name]).split()[_PERSONS.index(person)]])

    def make_final_verb(self, clause: _Clause, form: str, infix: str = "") -> list[_Phrase]:
        """Return the verb with its particle attached, after the prefix that is coordinated."""
        words = [infix, form] if infix and not clause.particle else [clause.particle + infix + form]
        phrases = [*(_Phrase([word]) for word in words[:-1]), _Phrase(words[-1:], is_verb=True)]
        if clause.second_prefix:
            conjunction = _Phrase([self.rng.choice(["und", "und", "oder"])])
            phrases[:0] = [
                _Phrase([clause.second_prefix + "-"], VerbPointer.SECOND_PARTICLE),
                conjunction,
            ]
        return phrases

    def make_passive(self, clause: _Clause) -> bool:
        """Promote an object of `clause` to its subject, if it has a suitable one."""
        objects = {phrase.pointer: phrase for phrase in clause.phrases}
        is_suitable = objects.keys() <= {None, VerbPointer.ACCUSATIVE, VerbPointer.DATIVE}
        if not (is_suitable and VerbPointer.ACCUSATIVE in objects and clause.frame[0] == "n"):
            return False
        is_recipient = VerbPointer.DATIVE in objects and self.is_drawn(0.7)
        pointer = VerbPointer.DATIVE if is_recipient else VerbPointer.ACCUSATIVE
        if not clause.subject or clause.base in ("kosten", "finden", "denken"):
            return False
        clause.phrases.remove(objects[pointer])
        clause.subject = self.make_noun_phrase(
            "person" if is_recipient else "thing", Case.NOMINATIVE, pointer
        )
        if self.is_drawn(0.3):
            agent = self.make_noun_phrase("person", Case.DATIVE, VerbPointer.SUBJECT)
            clause.phrases.insert(0, replace(agent, words=["von", *agent.words]))
        is_modal = not is_recipient and self.is_drawn(0.2)
        passive = (
            Passive.BEKOMMEN if is_recipient else Passive.SEIN_ZU if is_modal else Passive.WERDEN
        )
        clause.classes["passive"] = passive
        clause.finite = self.inflect_auxiliary(passive.partition("-")[0], clause.subject.person)
        form = clause.base if is_modal else self.inflect_verb(clause.base, "pp")
        clause.final_verbs = self.make_final_verb(clause, form, "zu" * is_modal)
        return True

    def conjugate_clause(self, clause: _Clause, is_verb_final: bool) -> None:
        if self.is_drawn(0.2) and self.make_passive(clause):
            return
        person = clause.subject.person if clause.subject else "3sg"
        # A prefix cannot be coordinated with a verb in second position.
        is_analytic = clause.second_prefix and not clause.particle
        if self.is_drawn(0.17) and clause.base not in COPULAS:
            rates = get_verb_rates(clause.particle + clause.base, clause.particle or None)
            takes_sein = rates.get("perfect with sein", 0) > 500 and "r" not in clause.frame[:3]
            clause.classes["auxiliary"] = auxiliary = (
                Auxiliary.SEIN if takes_sein else Auxiliary.HABEN
            )
            clause.finite = self.inflect_auxiliary(auxiliary, person)
            clause.final_verbs = self.make_final_verb(clause, self.inflect_verb(clause.base, "pp"))
        elif is_analytic or self.is_drawn(0.17):
            clause.finite = self.inflect_auxiliary("modal", person)
            clause.final_verbs = self.make_final_verb(clause, clause.base)
        elif is_verb_final:
            clause.final_verbs = self.make_final_verb(
                clause, self.inflect_verb(clause.base, person)
            )
        else:
            self.separate_particle(clause, self.inflect_verb(clause.base, person))

    def separate_particle(self, clause: _Clause, form: str) -> None:
        clause.finite = _Phrase([form], is_verb=True)
        clause.final_verbs = (
            [_Phrase([clause.particle], VerbPointer.PARTICLE)] if clause.particle else []
        )
        if clause.second_prefix:
            clause.final_verbs[:0] = [
                _Phrase([clause.second_prefix], VerbPointer.SECOND_PARTICLE),
                _Phrase(["und"]),
            ]

    def order_middle_field(self, clause: _Clause) -> list[_Phrase]:
        phrases = [*filter(None, [clause.subject]), *clause.phrases]
        if self.is_drawn(0.4):
            phrases.insert(min(1, len(phrases)), self.make_phrase("adverb", ""))
        objects = [i for i, p in enumerate(phrases) if p.has_determiner and not p.preposition]
        if len(objects) > 1 and self.is_drawn(0.15):
            phrases.insert(objects[0], phrases.pop(objects[1]))
        return sorted(
            phrases,
            key=lambda p: (
                p.head_type is not HeadType.PRONOUN or len(p.words) > 1 or bool(p.preposition)
            ),
        )

    def order_main_clause(self, clause: _Clause) -> tuple[list[_Phrase], str]:
        """Return the phrases of `clause` in the order of a main clause, and its end mark."""
        self.conjugate_clause(clause, is_verb_final=False)
        middle, subject = self.order_middle_field(clause), clause.subject
        verb_first = [clause.finite, *middle, *clause.final_verbs]
        subject_word = subject.words[0] if subject else ""
        without_subject = [phrase for phrase in verb_first if phrase is not subject]
        if subject_word == "du" and clause.finite.words[0].endswith("st") and self.is_drawn(0.12):
            clause.finite.words[0] += "e"  # haste, kommste
            return without_subject, "?"
        if subject_word == "ich" and self.is_drawn(0.15):
            clause.finite.words[0] = clause.finite.words[0].replace("habe", "hab")
            return without_subject, self.rng.choice(".!")
        if subject_word == "du" and clause.finite.is_verb and self.is_drawn(0.25):
            imperatives = [
                f for f, e in build_paradigm(clause.base).items() if "imp" in e.inflections
            ]
            if imperatives:
                clause.finite.words = [self.rng.choice(imperatives)]
                return without_subject, "!"
        if subject_word == "wir" and "r" not in clause.frame[:3] and self.is_drawn(0.5):
            subject.words = ["Sie"]  # type: ignore[union-attr]
            if clause.finite.is_verb and self.is_drawn(0.6):
                clause.finite.words = [clause.base]
                return [_Phrase(["bitte"])] * self.is_drawn(0.4) + verb_first, self.rng.choice(".!")
        if self.is_drawn(0.12):
            return verb_first, "?"
        if (
            subject
            and subject.has_determiner
            and "a" not in clause.frame[:3]
            and self.is_drawn(0.15)
        ):
            return [_Phrase(["es"]), *verb_first], "."  # A placeholder.
        movable = [p for p in middle if p.pointer is not VerbPointer.REFLEXIVE]
        first = subject if subject and self.is_drawn(0.5) else self.rng.choice(movable)
        return [first, *(phrase for phrase in verb_first if phrase is not first)], "."

    def order_subordinate_clause(self, clause: _Clause, conjunction: str) -> list[_Phrase]:
        self.conjugate_clause(clause, is_verb_final=True)
        middle = self.order_middle_field(clause)
        return [_Phrase([conjunction]), *middle, *clause.final_verbs, clause.finite]

    def draw_clause(self, allow_correlate: bool) -> _Clause:
        weights = [float(template[0]) for template in self.templates]
        while True:
            clause = self.make_clause(self.rng.choices(self.templates, weights)[0])
            if allow_correlate or not clause.classes["clause_type"]:
                return clause

    def generate_sentence(self) -> SentenceAnnotation:
        clause = self.draw_clause(allow_correlate=True)
        phrases, end_mark = self.order_main_clause(clause)
        text = "@nutzer7 " * self.rng.choices([0, 1, 2], [97, 2, 1])[0]
        first_words = phrases[0].words
        first_words[0] = first_words[0][0].upper() + first_words[0][1:]
        if self.is_drawn(0.02):
            phrase = self.rng.choice([p for p in phrases if p.is_verb or p.has_determiner])
            phrase.words[-1] = "#" + phrase.words[-1]
        text, verb = _annotate_clause(text, clause, phrases)
        verbs = [verb]
        if clause.classes["clause_type"] or self.is_drawn(0.2):
            conjunctions = ["weil", "wenn", "obwohl", "als", "bevor"]
            conjunction = "dass" if clause.classes["clause_type"] else self.rng.choice(conjunctions)
            clause = self.draw_clause(allow_correlate=False)
            phrases = self.order_subordinate_clause(clause, conjunction)
            text, verb = _annotate_clause(text.rstrip() + ", ", clause, phrases)
            verbs.append(verb)
        return SentenceAnnotation(text.rstrip() + end_mark, verbs)


def _annotate_clause(
    text: str, clause: _Clause, phrases: list[_Phrase]
) -> tuple[str, VerbAnnotation]:
    """Append `phrases` to `text`, and return the result and the annotation of their verb."""
    verb = VerbAnnotation(
        start=0,
        lemmas=(clause.particle + clause.base, (clause.particle + clause.base).replace("ss", "ß")),
        frames=(clause.frame,),
        pointers=dict.fromkeys(VerbPointer),
        pp_anchors=[],
        classes=clause.classes,
    )
    for phrase in phrases:
        starts = []
        for word in phrase.words:
            starts.append(len(text) + word.startswith("#"))
            text += word + " "
        if phrase.is_verb:
            verb.start = starts[0]
        if phrase.pointer is None:
            continue
        anchor = starts[0] if phrase.preposition else starts[-1]
        verb.pointers[phrase.pointer] = anchor
        if phrase.pointer >= VerbPointer.SUBJECT:
            verb.phrases.append(_annotate_phrase(phrase, anchor, starts))
        if phrase.preposition:
            verb.pp_anchors = [anchor]
    if clause.classes["clause_type"]:
        verb.pointers[VerbPointer.CORRELATE] = verb.pointers[VerbPointer.FRAME_PP]
        del verb.pointers[VerbPointer.CLAUSE]
    if ":" not in clause.frame:
        verb.pointers[VerbPointer.FRAME_PP] = None
    return text, verb


def _annotate_phrase(phrase: _Phrase, anchor: int, starts: list[int]) -> PhraseAnnotation:
    pointers = {
        PhrasePointer.FIRST: starts[0],
        PhrasePointer.LAST: starts[-1],
        PhrasePointer.HEAD: starts[-1],
        PhrasePointer.DETERMINER: starts[-2] if phrase.has_determiner else None,
    }
    classes: dict[str, Any] = {"head_type": phrase.head_type}
    if phrase.case and (phrase.preposition or phrase.pointer is VerbPointer.REFLEXIVE):
        classes["case"] = phrase.case
    return PhraseAnnotation(anchor, pointers, classes)


def generate_sentences(count: int, seed: int) -> Iterator[SentenceAnnotation]:
    """Yield `count` sentences from the templates in constructions.tsv, drawn with `seed`."""
    generator = _Generator(seed)
    return (generator.generate_sentence() for _ in range(count))
