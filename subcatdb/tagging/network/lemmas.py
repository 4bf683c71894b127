"""The readings of a verb form among which the network chooses."""

from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from subcatdb.morphology import Reading, is_known, join_particle, lemmatise, readings
from subcatdb.morphology.vocabulary import load_rejected_lemmas
from subcatdb.tagging.network.outputs import LEMMA_BUCKET_COUNT, MAX_CANDIDATE_COUNT

_CACHE_SIZE = 1 << 17
# Logit offsets: in *schalten Sie ab*, the particle makes a known verb of only one reading.
_KNOWN_PARTICLE_VERB_BONUS = 8.0
_NEW_PARTICLE_VERB_BONUS = 4.0
_PADDING_BONUS = -1000.0


class Candidates(NamedTuple):
    """The `readings` of a verb. `buckets` and `bonuses` are padded to `MAX_CANDIDATE_COUNT`."""

    readings: tuple[Reading, ...]
    """Joined with the separated particle where that is plausible."""
    has_particle: tuple[bool, ...]
    buckets: tuple[int, ...]
    """Rows of the network's lemma embeddings, for the readings without the separated particle."""
    bonuses: tuple[float, ...]


@lru_cache(maxsize=_CACHE_SIZE)
def list_word_readings(word: str) -> tuple[Reading, ...]:
    """Return the most probable readings of `word` with distinct verbs, or else a guessed one."""
    word = word.lower()
    readings_by_verb: dict[tuple[str | None, str], Reading] = {}
    for reading in readings(word) or filter(None, [lemmatise(word, "V")]):
        readings_by_verb.setdefault((reading.particle, reading.base), reading)
    rejected_lemmas = load_rejected_lemmas()
    accepted = [r for r in readings_by_verb.values() if r.lemma not in rejected_lemmas]
    return tuple(accepted[:MAX_CANDIDATE_COUNT])


@lru_cache(maxsize=_CACHE_SIZE)
def list_candidates(word: str, particle: str | None) -> Candidates:
    """Return the candidates for the verb form `word`, whose separated `particle` may be None."""
    word_readings = list_word_readings(word)
    joined_readings = [
        join_particle(particle.lower(), reading) if particle else None for reading in word_readings
    ]
    buckets = [
        1 + crc32(f"{reading.particle}|{reading.base}".encode()) % (LEMMA_BUCKET_COUNT - 1)
        for reading in word_readings
    ]
    padding_count = MAX_CANDIDATE_COUNT - len(word_readings)
    return Candidates(
        readings=tuple(j or r for j, r in zip(joined_readings, word_readings, strict=True)),
        has_particle=tuple(map(bool, joined_readings)),
        buckets=(*buckets, *[0] * padding_count),
        bonuses=(*map(_get_particle_bonus, joined_readings), *[_PADDING_BONUS] * padding_count),
    )


def _get_particle_bonus(joined_reading: Reading | None) -> float:
    if joined_reading is None:
        return 0.0
    return (
        _KNOWN_PARTICLE_VERB_BONUS if is_known(joined_reading.lemma) else _NEW_PARTICLE_VERB_BONUS
    )
