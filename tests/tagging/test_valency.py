"""The complements and properties of an instance that its frame does not show."""

import pytest

from subcatdb.tagging import tag_trees
from subcatdb.tagging.clauses import find_clauses
from subcatdb.tagging.corrections import correct_labels
from subcatdb.tagging.tagger import tag_clauses
from subcatdb.tree import Origin
from tests.support.trees import make_tree


def tag_instances(notation):
    (sentence,) = tag_trees([make_tree(notation)])
    return sentence.instances


def tag_parsed_instances(notation):
    """Tag `notation` as a parser's tree whose labels the labeller has confirmed."""
    clauses = find_clauses(make_tree(notation, Origin.PARSER))
    for clause in clauses:
        correct_labels(clause)
    return tag_clauses(clauses)


def format_instances(instances):
    return "; ".join(
        " ".join(
            [instance.lemma, instance.frame]
            + [f"{complement.slot}={complement.head}" for complement in instance.complements]
        )
        for instance in instances
    )


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("Er/PPER/sb/2 heißt/VVFIN/-/0 Peter/NE/mo/2", "heißen n n=er k=Peter"),
        (
            "Sie/PPER/sb/2 nennt/VVFIN/-/0 ihn/PPER/oa/2 einen/ART/nk/5 Lügner/NN/oa2/2",
            "nennen na n=sie a=er k=Lügner",
        ),
        (
            "Er/PPER/sb/2 nennt/VVFIN/-/0 sich/PRF/oa/2 Maler/NN/oa/2",
            "nennen nr n=er r=sich k=Maler",
        ),
        ("Er/PPER/sb/2 nennt/VVFIN/-/0 Gründe/NN/oa/2", "nennen na n=er a=Grund"),
        ("Er/PPER/sb/2 wirkt/VVFIN/-/0 müde/ADJD/mo/2", "wirken n n=er k=müde"),
        ("Es/PPER/sb/2 wirkt/VVFIN/-/0 schnell/ADJD/mo/2", "wirken n n=es"),
        (
            "Ich/PPER/sb/2 finde/VVFIN/-/0 ihn/PPER/oa/2 nett/ADJD/mo/2",
            "finden na n=ich a=er k=nett",
        ),
        ("Ich/PPER/sb/2 finde/VVFIN/-/0 mühelos/ADJD/mo/2 Pilze/NN/oa/2", "finden na n=ich a=Pilz"),
        ("Er/PPER/sb/2 gilt/VVFIN/-/0 als/APPR/op/2 klug/ADJD/nk/3", "gelten n n=er als=klug"),
        ("Er/PPER/sb/2 dient/VVFIN/-/0 als/KOKOM/cm/4 Bote/NN/cc/2", "dienen n n=er als=Bote"),
        (
            "Er/PPER/sb/2 läuft/VVFIN/-/0 schneller/ADJD/mo/2 als/KOKOM/cm/5 Anna/NE/cc/2",
            "laufen n n=er",
        ),
        (
            "Hier/ADV/mo/2 wohnt/VVFIN/-/0 es/PPER/sb/2 sich/PRF/oa/2 gut/ADJD/mo/2",
            "wohnen xr x=es r=sich",
        ),
        (
            "Es/PPER/sb/2 liest/VVFIN/-/0 sich/PRF/oa/2 gut/ADJD/mo/2",
            "lesen nr n=es r=sich",
        ),
        (
            "Er/PPER/sb/2 ging/VVFIN/-/0 auf/PTKVZ/svp/2 und/KON/cd/3 ab/PTKVZ/cj/4",
            "gehen n n=er",
        ),
    ],
)
def test_tag_trees_finds_complements_in_gold_tree(notation, expected):
    assert format_instances(tag_instances(notation)) == expected


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        (
            "Sie/PPER/sb/2 starb/VVFIN/-/0 eines/ART/nk/5 sanften/ADJA/nk/5 Todes/NN/da/2",
            "sterben n n=sie g=Tod",
        ),
        ("Sie/PPER/sb/2 kam/VVFIN/-/0 eines/ART/nk/4 Tages/NN/mo/2", "kommen n n=sie"),
        ("Er/PPER/sb/2 bedarf/VVFIN/-/0 deiner/PPOSAT/oa/2", "bedürfen n n=er g=deiner"),
        (
            "Das/PDS/sb/2 kostet/VVFIN/-/0 uns/PPER/da/2 Geld/NN/oa/2",
            "kosten na n=der a=wir a=Geld",
        ),
        (
            "Sie/PPER/sb/2 wird/VAFIN/-/0 dir/PPER/da/4 gefallen/VVPP/oc/2",
            "gefallen nd n=sie d=du",
        ),
        (
            "Sie/PPER/sb/2 werden/VAFIN/-/0 Hilfe/NN/oa/4 erhalten/VVPP/oc/2",
            "erhalten na n=sie a=Hilfe",
        ),
        ("Er/PPER/sb/2 wurde/VAFIN/-/0 vergessen/VVINF/oc/2", "vergessen na a=er"),
        (
            "Sind/VAFIN/-/0 Sie/PPER/sb/1 bereit/ADJD/mo/5 zu/PTKZU/pm/5 helfen/VVINF/oc/1",
            "sein k n=sie k=bereit i=helfen; helfen n",
        ),
        (
            "Wir/PPER/sb/2 schalten/VVFIN/-/0 ihn/PPER/oa/2 ab/PTKVZ/svp/2",
            "abschalten na n=wir a=er",
        ),
        (
            "Das/PDS/oa/5 habe/VAFIN/-/0 ich/PPER/sb/2 mir/PPER/da/5 gedacht/VVPP/oc/2",
            "denken nar a=der n=ich r=sich",
        ),
        (
            "Er/PPER/sb/2 fällt/VVFIN/-/0 ein/ART/nk/4 Urteil/NN/oa/2",
            "fällen na n=er a=Urteil",
        ),
    ],
)
def test_tag_clauses_corrects_parsed_tree(notation, expected):
    assert format_instances(tag_parsed_instances(notation)) == expected


@pytest.mark.parametrize(
    ("notation", "expected", "has_subject"),
    [
        ("Mir/NE/sb/2 ist/VAFIN/-/0 kalt/ADJD/pd/2", "sein k d=ich k=kalt", False),
        ("Mich/PPER/sb/2 friert/VVFIN/-/0", "frieren na a=ich", False),
        ("Ich/PPER/sb/2 friere/VVFIN/-/0", "frieren n n=ich", True),
        ("Ihm/PPER/da/3 wurde/VAFIN/-/0 geholfen/VVPP/oc/2", "helfen nd d=er", True),
    ],
)
def test_has_subject_is_false_only_for_subjectless_verb(notation, expected, has_subject):
    instances = tag_parsed_instances(notation)
    assert (format_instances(instances), instances[0].has_subject) == (expected, has_subject)


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("Ich/PPER/sb/2 freue/VVFIN/-/0 mich/PRF/oa/2", "acc"),
        ("Er/PPER/sb/2 freut/VVFIN/-/0 sich/PRF/oa/2", None),
        ("Er/PPER/sb/2 merkt/VVFIN/-/0 sich/PRF/oa/2 Namen/NN/oa/2", "dat"),
        ("Er/PPER/sb/2 nähert/VVFIN/-/0 sich/PRF/da/2 ihm/PPER/da/2", "acc"),
    ],
)
def test_reflexive_has_case_only_if_parsed_sentence_shows_it(notation, expected):
    (instance,) = tag_parsed_instances(notation)
    assert instance.complements[1].case == expected


@pytest.mark.parametrize(
    ("main_clause", "attachment", "expected"),
    [
        ("Er/PPER/sb/2 wartet/VVFIN/-/0 darauf/PROAV/op/2", "re/3", ("np:auf", "darauf", "n p")),
        ("Er/PPER/sb/2 wartet/VVFIN/-/0 darauf/PROAV/op/2", "oc/2", ("np:auf", "darauf", "n p")),
        ("Er/PPER/sb/2 bedauert/VVFIN/-/0 es/PPER/oa/2", "re/3", ("nS-dass", "es", "n S-dass")),
        ("Es/PPER/sb/2 freut/VVFIN/-/0 mich/PPER/oa/2", "re/1", ("na", "es", "n a")),
        ("Er/PPER/sb/2 weiß/VVFIN/-/0 nun/ADV/mo/2", "oc/2", ("nS-dass", None, "n S-dass")),
    ],
)
def test_instance_has_correlate_and_clause_type(main_clause, attachment, expected):
    notation = f"{main_clause} , dass/KOUS/cp/7 sie/PPER/sb/7 kommt/VVFIN/{attachment}"
    instance = tag_instances(notation)[0]
    slots = " ".join(complement.slot for complement in instance.complements)
    assert (instance.frame, instance.correlate, slots) == expected
    assert instance.clause_type == "S-dass"


@pytest.mark.parametrize(
    ("verbs", "passive", "auxiliary"),
    [
        ("hat/VAFIN/-/0 gelesen/VVPP/oc/2", "none", "haben"),
        ("ist/VAFIN/-/0 gekommen/VVPP/oc/2", "none", "sein"),
        ("hat/VAFIN/-/0 kommen/VVINF/oc/4 können/VMINF/oc/2", "none", None),
        ("ist/VAFIN/-/0 gelesen/VVPP/oc/4 worden/VAPP/oc/2", "werden", None),
        ("ist/VAFIN/-/0 geöffnet/VVPP/pd/2", "sein", None),
        ("ist/VAFIN/-/0 zu/PTKZU/pm/4 öffnen/VVINF/oc/2", "sein-zu", None),
        ("bekam/VVFIN/-/0 geholfen/VVPP/oc/2", "bekommen", None),
    ],
)
def test_instance_has_passive_and_auxiliary(verbs, passive, auxiliary):
    (instance,) = tag_instances(f"Er/PPER/sb/2 {verbs}")
    assert (instance.passive, instance.auxiliary) == (passive, auxiliary)


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        (
            "Er/PPER/sb/2 will/VMFIN/-/0 be-/TRUNC/cj/4 und/KON/cd/5 entladen/VVINF/oc/2",
            [("beladen", None, 8), ("entladen", None, None)],
        ),
        (
            "Er/PPER/sb/2 will/VMFIN/-/0 ein-/TRUNC/cj/4 und/KON/cd/5 ausschalten/VVINF/oc/2",
            [("einschalten", "ein", 8), ("ausschalten", "aus", None)],
        ),
        (
            "Er/PPER/sb/2 baut/VVFIN/-/0 es/PPER/oa/2 auf/PTKVZ/svp/2 und/KON/cd/4 ab/ADV/cj/5",
            [("aufbauen", "auf", 11), ("abbauen", "ab", 19)],
        ),
    ],
)
def test_coordinated_particles_give_one_instance_each(notation, expected):
    first, second = instances = tag_instances(notation)
    assert [(each.lemma, each.particle, each.particle_start) for each in instances] == expected
    assert (first.start, first.end, first.frame) == (second.start, second.end, second.frame)


@pytest.mark.parametrize(
    ("lemma", "expected"),
    [("fällen", "fällen"), ("fallen", "fallen"), ("fällt", "fallen"), ("", "fallen")],
)
def test_tag_trees_uses_treebank_lemma_of_homograph(lemma, expected):
    tree = make_tree("Er/PPER/sb/2 fällt/VVFIN/-/0")
    tree.lemmas[1] = lemma
    assert tag_trees([tree])[0].instances[0].lemma == expected
