from subcatdb.storage.rows import Passage, build_row_batch, compute_example_score
from tests.support.lexicons import make_tagged_sentence
from tests.support.sample_corpora import TALES


def test_build_row_batch_maps_fields_to_columns():
    sentence = make_tagged_sentence("an|rufen", "nap:in.dat", "a=Arzt", "p:in.dat=Nacht")
    batch = build_row_batch([Passage(1, "tales", TALES), Passage(2, "news", [sentence])])
    assert batch.sentences["document_id"].to_pylist() == [1, 1, 2]
    assert batch.instances.to_pylist()[-1] == {
        "instance_id": 2,
        "sentence_id": 2,
        "corpus": "news",
        "lemma": "anrufen",
        "particle": "an",
        "base": "rufen",
        "base_frame": "nap",
        "frame": "nap:in",
        "case_frame": "nap:in.dat",
        "voice": "active",
        "span_start": 5,
        "span_end": 12,
        "particle_start": None,
        "particle_end": None,
        "slots": "a n p",
        "pps": "in.dat",
        "signature": "n a||",
        "passive": "none",
        "auxiliary": None,
        "has_subject": True,
        "correlate": None,
        "clause_type": None,
        "confidence_permille": None,
        "sense": None,
        "example_score": 87,
    }
    assert batch.complements.to_pylist()[-1] == {
        "instance_id": 2,
        "slot": "p",
        "preposition": "in",
        "grammatical_case": "dat",
        "head": "Nacht",
        "lemma": "anrufen",
        "is_adverbial": True,
        "head_type": "noun",
        "wording": "in Nacht",
        "span_start": 18,
        "span_end": 23,
        "in_frame": True,
    }


def test_example_score_prefers_complete_sentences_without_symbols():
    plain_score, symbol_score, fragment_score = (
        compute_example_score(make_tagged_sentence("warten", "np:auf", "n=Kinder", text=text))
        for text in (
            "Die Kinder warten am Bahnhof auf den Zug.",
            "Die Kinder (vgl. § 12) warten auf den Zug.",
            "und warten am Bahnhof auf den",
        )
    )
    assert plain_score > symbol_score > fragment_score == 0
