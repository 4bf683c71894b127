import pytest

from subcatdb.readers import MultiwordToken, UdSentence, convert_ud_sentence
from subcatdb.tree import ROOT, Origin, SecondaryEdge
from tests.readers import samples
from tests.readers.samples import make_conllu_sentence


def format_arcs(tree):
    """Return each word of `tree` except punctuation as "word:label>head", and a root as "word"."""
    return " ".join(
        word if head == ROOT else f"{word}:{label}>{tree.words[head]}"
        for word, head, label in zip(tree.words, tree.heads, tree.labels, strict=True)
        if label != "punct"
    )


def test_ud_and_tiger_annotations_convert_to_same_heads(read_content):
    ud_trees = read_content(samples.make_conllu()).trees
    tiger_trees = read_content(samples.make_negra(4)).trees
    assert len(ud_trees) == len(samples.PARSED_SENTENCES)
    for ud, tiger in zip(ud_trees, tiger_trees, strict=True):
        assert (ud.text, ud.words, ud.tags) == (tiger.text, tiger.words, tiger.tags)
        indices = [index for index, tag in enumerate(ud.tags) if not tag.startswith("$")]
        assert [ud.heads[index] for index in indices] == [tiger.heads[index] for index in indices]


@pytest.mark.parametrize(
    ("ud_words", "expected_arcs"),
    [
        (
            "Er/er/PRON/PPER/5/nsubj war/sein/AUX/VAFIN/5/cop im=in/in/ADP/APPR/5/case"
            " dem/der/DET/ART/5/det Garten/Garten/NOUN/NN/0/root",
            "Er:sb>war war im:mo>war Garten:nk>im",
        ),
        (
            "Er/er/PRON/PPER/3/nsubj hat/haben/AUX/VAFIN/3/aux kommen/kommen/VERB/VVINF/0/root"
            " müssen/müssen/AUX/VMINF/3/aux",
            "Er:sb>hat hat kommen:oc>müssen müssen:oc>hat",
        ),
        (
            "Er/er/PRON/PPER/4/nsubj ist/sein/AUX/VAFIN/4/aux ein/ein/DET/ART/4/det"
            " Held/Held/NOUN/NN/0/root gewesen/sein/AUX/VAPP/4/cop",
            "Er:sb>ist ist ein:nk>Held Held:pd>gewesen gewesen:oc>ist",
        ),
        (
            "Er/er/PRON/PPER/3/nsubj hat/haben/AUX/VAFIN/3/aux gegessen/essen/VERB/VVPP/0/root"
            " und/und/CCONJ/KON/5/cc schläft/schlafen/VERB/VVFIN/3/conj",
            "Er:sb>hat hat gegessen:oc>hat und:cd>hat schläft:cj>und",
        ),
        (
            "Er/er/PRON/PPER/2/nsubj isst/essen/VERB/VVFIN/0/root und/und/CONJ/KON/2/cc"
            " trinkt/trinken/VERB/VVFIN/2/conj",
            "Er:sb>isst isst und:cd>isst trinkt:cj>und",
        ),
        (
            "Geh/gehen/VERB/VVIMP/0/root bis/bis/ADP/APPR/5/case zum=zu/zu/ADP/APPR/5/case"
            " dem/der/DET/ART/5/det Tor/Tor/NOUN/NN/1/obl",
            "Geh bis:ac>zum zum:mo>Geh Tor:nk>zum",
        ),
        (
            "Es/es/PRON/PPER/2/expl freut/freuen/VERB/VVFIN/0/root mich/ich/PRON/PPER/2/obj"
            " dass/dass/SCONJ/KOUS/6/mark du/du/PRON/PPER/6/nsubj lachst/lachen/VERB/VVFIN/2/csubj",
            "Es:sb>freut freut mich:oa>freut dass:cp>lachst du:sb>lachst lachst:re>Es",
        ),
        (
            "Es/es/PRON/PPER/2/expl kamen/kommen/VERB/VVFIN/0/root Gäste/Gast/NOUN/NN/2/nsubj",
            "Es:ph>kamen kamen Gäste:sb>kamen",
        ),
        (
            "Hier/hier/ADV/ADV/2/advmod gibt's=gibt/geben/VERB/VVFIN/0/root es/es/PRON/PPER/2/expl"
            " Tee/Tee/NOUN/NN/2/nsubj",
            "Hier:mo>gibt gibt 's:ep>gibt Tee:oa>gibt",
        ),
        (
            "Wir/wir/PRON/PPER/2/nsubj gedenken/gedenken/VERB/VVFIN/0/root der/der/DET/ART/4/det"
            " Toten/Tote/NOUN/NN/2/obl:arg/Case=Gen",
            "Wir:sb>gedenken gedenken der:nk>Toten Toten:og>gedenken",
        ),
        (
            "Ich/ich/PRON/PPER/2/nsubj helfe/helfen/VERB/VVFIN/0/root"
            " ihm/er/PRON/PPER/2/obj/Case=Dat",
            "Ich:sb>helfe helfe ihm:da>helfe",
        ),
    ],
)
def test_ud_conversion_assigns_tiger_heads_and_labels(ud_words, expected_arcs, read_content):
    [tree] = read_content(make_conllu_sentence(ud_words)).trees
    assert format_arcs(tree) == expected_arcs


def test_ud_conversion_merges_contraction_and_aligns_offsets():
    sentence = UdSentence(
        text="Geh  zum Tor!",
        words=["Geh", "zu", "dem", "Tor", "!"],
        lemmas=["gehen", "zu", "der", "Tor", "!"],
        upos=["VERB", "ADP", "DET", "NOUN", "PUNCT"],
        xpos=["_"] * 5,
        features=["Mood=Imp", "_", "Case=Dat|PronType=Art", "_", "_"],
        heads=[0, 4, 4, 1, 1],
        relations=["root", "case", "det", "obl", "punct"],
        multiword_tokens=[MultiwordToken(2, 3, "zum")],
    )
    tree = convert_ud_sentence(sentence)
    assert (tree.offsets, tree.origin) == ([0, 5, 9, 12], Origin.PARSER)
    assert tree.tags == ["VVIMP", "APPRART", "NN", "$."]
    assert tree.features[1] == "Case=Dat"


def test_ud_conversion_drops_empty_nodes_and_converts_enhanced_edges(read_content):
    rows = """1 Er er PRON PPER _ 2 nsubj 2:nsubj|4:nsubj _
2 kauft kaufen VERB VVFIN _ 0 root 0:root _
3 und und CCONJ KON _ 4 cc 4:cc _
4 liest lesen VERB VVFIN _ 2 conj 2:conj _
4.1 liest lesen VERB VVFIN _ _ _ 2:conj _
5 Bücher Buch NOUN NN _ 2 obj 2:obj|4:obj _"""
    [tree] = read_content(rows.replace(" ", "\t")).trees
    assert tree.text == "Er kauft und liest Bücher"
    assert tree.secondary_edges == (SecondaryEdge(0, 3, "sb"), SecondaryEdge(4, 3, "oa"))


def test_negra_conversion_preserves_crossing_branches_secondary_edges_and_morphology(read_content):
    record = """#BOS 1
Den ART Def.Masc.Akk.Sg NK 500
Hund NN Masc.Akk.Sg.* NK 500
hat VAFIN 3.Sg.Pres.Ind HD 504
er PPER 3.Sg.Masc.Nom SB 504
gebadet VVPP -- HD 501 %% a comment
und KON -- CD 503
gefüttert VVPP -- HD 502
#500 NP -- OA 501 OA 502
#501 VP -- CJ 503
#502 VP -- CJ 503
#503 CVP -- OC 504
#504 S -- -- 0
#EOS 1"""
    [tree] = read_content(record).trees
    assert format_arcs(tree) == (
        "Den:nk>Hund Hund:oa>gebadet hat er:sb>hat gebadet:oc>hat und:cd>gebadet gefüttert:cj>und"
    )
    assert tree.secondary_edges == (SecondaryEdge(1, 6, "oa"),)
    assert tree.features[1] == "Case=Acc|Gender=Masc|Number=Sing"


@pytest.mark.parametrize(
    ("brackets", "expected_arcs"),
    [
        (
            "(PP (ADV-MO nur) (APPR-AC mit) (ART-NK dem) (NN-NK Rad) (NE-AG Annas))",
            "nur:mo>mit mit dem:nk>Rad Rad:nk>mit Annas:ag>Rad",
        ),
        ("(PP (APPR-HD mit) (NP-NK (ART-NK dem) (NN-HD Rad)))", "mit dem:nk>Rad Rad:nk>mit"),
        (
            "(PP (ART-NK den) (NN-NK Fluss) (APPO-AC entlang))",
            "den:nk>Fluss Fluss:nk>entlang entlang",
        ),
        (
            r"(TOP (S-TOP (NP-SB\/Sg (ART-HD-Nom.Sg Der) (NN-HD-Nom.Sg Hund)) (VVFIN-HD-Sg bellt))"
            r" (\$. .))",
            "Der:nk>Hund Hund:sb>bellt bellt",
        ),
        ("(CNP (NN-HD Tee) (KON-CD und) (NP-OA (NN-HD Brot)))", "Tee und:cd>Tee Brot:cj>und"),
        ("(S (PPER:SB Er) ($( () (VVFIN:HD lacht) ($( )))", "Er:sb>lacht lacht"),
        (
            "(ROOT (PSEUDO (S (PPER Er) (VAFIN hat) (VP (NP (ART das) (NN Buch) (PP (APPR von)"
            " (NE Kafka))) (VVPP gelesen))) ($. .)))",
            "Er:>hat hat das:nk>Buch Buch:>gelesen von:mnr>Buch Kafka:nk>von gelesen:oc>hat",
        ),
    ],
)
def test_phrase_structure_conversion_finds_heads(brackets, expected_arcs, read_content):
    [tree] = read_content(brackets).trees
    assert format_arcs(tree) == expected_arcs
    has_unlabelled_arc = ":>" in expected_arcs
    assert tree.origin == (Origin.BARE if has_unlabelled_arc else Origin.TREEBANK)
