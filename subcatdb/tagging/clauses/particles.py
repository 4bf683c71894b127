"""Recognition of separated verb particles."""

from subcatdb.morphology import (
    PARTICLES,
    Reading,
    is_known,
    join_coordinated_prefix,
    join_particle,
    lemmatise,
    readings,
)
from subcatdb.tagging.clauses.model import CoordinatedVerb, SyntaxTree, VerbForm
from subcatdb.tagging.clauses.statistics import get_verb_rates
from subcatdb.word_lists import (
    ADVERBIAL_PARTICLE_PAIRS,
    ADVERBIAL_PARTICLES,
    AUXILIARIES,
    MOTION_PARTICLE_PAIRS,
    PLAIN_PARTICLES,
)

# The prepositions that form a circumposition with each word: nach Westen hin, von Berlin aus.
_CIRCUMPOSITIONS = {
    "hin": ("nach", "zu", "zum", "zur", "auf"),
    "her": ("von", "vom"),
    "aus": ("von", "vom"),
    "hinweg": ("über",),
}
_MAX_CIRCUMPOSITION_WORD_DISTANCE = 4
_CONJUNCTIONS = {"und", "oder", "bzw.", "beziehungsweise", "sowie", "noch", "&", "/"}
_MOTION_VERB_SEIN_RATE = 500


def join_separated_particles(
    syntax: SyntaxTree, verb: int, reading: Reading, form: VerbForm
) -> tuple[Reading, int | None]:
    """Return `reading` joined with the separated particles of `verb`, and the last one's index.

    `form` is the form of `verb`. The dependents of a particle are reattached to `verb` in `syntax`.
    """
    tags = syntax.tags
    previous = verb - 2 if tags[verb - 1] == "PTKZU" else verb - 1
    if previous >= 0 and syntax.lowercase_words[previous] in ADVERBIAL_PARTICLES:
        is_final = form is not VerbForm.FINITE or tags[verb + 1 : verb + 2] in (["$,"], ["$."])
        if is_final and (particle_verb := _join_if_known(syntax.tree.words[previous], reading)):
            _reattach_dependents(syntax, previous, verb)
            return particle_verb, previous
    particle = None
    for child in reversed(syntax.children[verb]):
        if syntax.lowercase_words[child] not in PARTICLES and tags[child] != "PTKVZ":
            continue
        if _is_in_adverbial_pair(syntax, child, verb, reading):
            continue
        if particle is None and child > verb:
            child = _find_last_conjunct(syntax, child)
        if particle_verb := _join_dependent(syntax, child, verb, reading):
            reading, particle = particle_verb, particle or child
            if tags[child][:1] == "V":
                _reattach_dependents(syntax, child, verb)
    return reading, particle


def _join_dependent(syntax: SyntaxTree, child: int, verb: int, reading: Reading) -> Reading | None:
    """Return `reading` joined with `child`, or None if `child` is not a particle of `verb`."""
    word, tag = syntax.lowercase_words[child], syntax.tags[child]
    if word == "kennen" or (child > verb and tag == "ADV" and word in ADVERBIAL_PARTICLES):
        return _join_if_known(word, reading)
    if syntax.labels[child] != "svp" and tag != "PTKVZ":
        return None
    if child > verb and syntax.tree.words[child].istitle():
        return None
    if not syntax.is_gold and syntax.tags[verb - 1] == "PTKZU" and child < verb:
        return None  # Sie hört auf zu rauchen.
    is_circumposition = _is_circumposition_end(syntax, child)
    if is_circumposition and word == "aus" and syntax.tags[child - 1] in ("NE", "ADV"):
        return None  # Von Berlin aus.
    if child < verb or tag == "ADV" or is_circumposition:
        return _join_if_known(word, reading)
    return _join_homograph(word, syntax.tree.words[verb], reading)


def _join_homograph(particle: str, word: str, reading: Reading) -> Reading | None:
    """Join `particle` to `reading`, or to a homograph of `word` if only that is a known verb."""
    particle_verb = join_particle(particle, reading)
    if particle_verb and is_known(particle_verb.lemma):
        return particle_verb
    if reading in readings(word):
        for other in readings(word):
            if other.forms & reading.forms and (alternative := _join_if_known(particle, other)):
                return alternative
    return particle_verb


def _is_in_adverbial_pair(syntax: SyntaxTree, index: int, verb: int, reading: Reading) -> bool:
    """Match *hin und her*, and *auf und ab* if `verb` is intransitive or a verb of motion."""
    words = syntax.lowercase_words
    for first in (index, index - 2):
        if 0 <= first < len(words) - 2 and words[first + 1] == "und":
            pair = f"{words[first]} {words[first + 2]}"
            if pair in MOTION_PARTICLE_PAIRS:
                rates = get_verb_rates(reading.lemma, reading.particle)
                is_motion = rates.get("perfect with sein", 0) >= _MOTION_VERB_SEIN_RATE
                return is_motion or syntax.find_child(verb, "oa") is None
            return pair in ADVERBIAL_PARTICLE_PAIRS
    return False


def _find_last_conjunct(syntax: SyntaxTree, particle: int) -> int:
    """Return *aus* for *ein* in *schaltet ein und aus*, and otherwise `particle` itself."""
    words, tags, last = syntax.lowercase_words, syntax.tags, particle + 2
    if last >= len(words) or words[particle + 1] not in _CONJUNCTIONS:
        return particle
    is_final = last + 1 == len(words) or tags[last + 1][:1] == "$" or tags[last + 1] == "KON"
    if words[last] not in PARTICLES or not is_final or tags[particle] != "PTKVZ":
        return particle
    tags[last] = "PTKVZ"
    return last


def find_coordinated_verbs(
    syntax: SyntaxTree, verb: int, particle: int | None, reading: Reading
) -> tuple[CoordinatedVerb, ...]:
    """Return the verbs whose particle or prefix is coordinated with that of `reading`.

    They precede the word `verb` (*be- und entladen*) or its separated `particle` (*ein und aus*).
    """
    words = syntax.lowercase_words
    is_separated = particle is not None and particle > verb
    index = (verb if particle is None else particle) - 1
    if index > 0 and syntax.tags[index] == "PTKZU":
        index -= 1
    if index < 1 or words[index] not in _CONJUNCTIONS:
        return ()
    coordinated_verbs = []
    while index > 0 and (words[index] in _CONJUNCTIONS or words[index] == ","):
        prefix = words[index - 1]
        if not (
            prefix in PARTICLES if is_separated else prefix.endswith("-") and prefix[:-1].isalpha()
        ):
            break
        if (other := join_coordinated_prefix(prefix, reading)) and other.lemma != reading.lemma:
            coordinated_verbs.append(CoordinatedVerb(other, index - 1))
        index -= 2
    return tuple(reversed(coordinated_verbs))


def _join_if_known(particle: str, reading: Reading) -> Reading | None:
    """Return `reading` joined with `particle` if the result is in the vocabulary, else None."""
    if not particle.islower():  # The noun Weg, not the particle weg.
        return None
    particle_verb = join_particle(particle, reading)
    return particle_verb if particle_verb and is_known(particle_verb.lemma) else None


def _is_circumposition_end(syntax: SyntaxTree, index: int) -> bool:
    words = syntax.lowercase_words
    preceding_words = words[max(0, index - _MAX_CIRCUMPOSITION_WORD_DISTANCE) : index]
    return any(word in preceding_words for word in _CIRCUMPOSITIONS.get(words[index], ()))


def _reattach_dependents(syntax: SyntaxTree, particle: int, verb: int) -> None:
    for child in syntax.children[particle].copy():
        if not syntax.is_ancestor(child, verb):
            label = syntax.labels[child]
            syntax.attach_word(child, verb, "mo" if label == "nk" else label)


def repair_particles(syntax: SyntaxTree, segment: range) -> None:
    """Attach each particle in `segment` that the parser missed to the preceding finite verb."""
    tags, words = syntax.tags, syntax.tree.words
    last = segment.stop - 1
    while last > segment.start and tags[last] == "$(":
        last -= 1
    candidates = [
        index
        for index in segment
        if tags[index] == "PTKVZ"
        or (words[index] in PLAIN_PARTICLES and _is_in_particle_position(syntax, index, last))
    ]
    for particle in candidates:
        verb = _find_preceding_finite_verb(syntax, particle, segment)
        if verb is None or syntax.find_child(verb, "svp") is not None:
            continue
        reading = lemmatise(words[verb], tags[verb])
        if (
            reading
            and reading.lemma not in AUXILIARIES
            and _join_if_known(syntax.lowercase_words[particle], reading)
        ):
            syntax.attach_word(particle, verb, "svp")
            _reattach_dependents(syntax, particle, verb)
            tags[particle] = "PTKVZ"


def _is_in_particle_position(syntax: SyntaxTree, index: int, last: int) -> bool:
    """Return whether `index` is the `last` word, or precedes a preposition: *geht über zu*."""
    tags = syntax.tags
    if tags[index] == "APZR" or index > last:
        return False
    return index == last or (tags[index + 1][:4] == "APPR" and tags[index] in ("APPR", "ART"))


def _find_preceding_finite_verb(syntax: SyntaxTree, particle: int, segment: range) -> int | None:
    """Return the closest finite verb before `particle` that does not end an embedded clause."""
    tags = syntax.tags
    for index in reversed(range(particle)):
        if tags[index].endswith(("FIN", "IMP")) and (index in segment or tags[index + 1] != "$,"):
            return index
    return None
