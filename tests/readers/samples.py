"""Sample sentences in every input format.

Each parsed sentence has two independent annotations, a TIGER phrase structure and a Universal
Dependencies tree. The other treebank formats are generated from these.
"""

import re
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from subcatdb.readers import DecodedText, decode_block, find_sources

RAW_SENTENCES = [
    "Am Morgen des 3. Oktober stand die alte Lehrerin früher auf als an anderen Tagen.",
    "Sie kochte Kaffee, las die Zeitung und schrieb Dr. Berger einen langen Brief.",
    "„Kommst du heute zum Essen?“ fragte ihre Schwester am Telefon.",
    "Der Ein- und Ausgang des Hauses lag hinter einer Hecke, die niemand mehr schnitt.",
    "Später brachte der freundliche Nachbar den Kindern Äpfel aus seinem Garten.",
]
RAW_TEXT = "\n".join(RAW_SENTENCES) + "\n"
ENGLISH_TEXT = "The dog was in the garden, and it did not want to come into the house with us.\n"


class AnnotatedSentence(NamedTuple):
    frames: str
    brackets: str
    ud_words: str
    """Each word as [token=]form/lemma/UPOS/XPOS/head/relation[/features]."""


PARSED_SENTENCES = [
    AnnotatedSentence(
        "geben=nad",
        "(S (NP-SB (ART-NK Die) (NN-NK Frau)) (VVFIN-HD gibt) (NP-DA (ART-NK dem) (NN-NK Kind))"
        " (NP-OA (ART-NK einen) (NN-NK Apfel)))",
        "Die/der/DET/ART/2/det Frau/Frau/NOUN/NN/3/nsubj gibt/geben/VERB/VVFIN/0/root"
        " dem/der/DET/ART/5/det Kind/Kind/NOUN/NN/3/obl:arg/Case=Dat einen/ein/DET/ART/7/det"
        " Apfel/Apfel/NOUN/NN/3/obj",
    ),
    AnnotatedSentence(
        "warten=np:auf",
        "(S (PPER-SB Wir) (VAFIN-HD haben) (VP-OC (PP-OP (APPR-AC auf) (ART-NK den) (NN-NK Zug))"
        " (VVPP-HD gewartet)))",
        "Wir/wir/PRON/PPER/6/nsubj haben/haben/AUX/VAFIN/6/aux auf/auf/ADP/APPR/5/case"
        " den/der/DET/ART/5/det Zug/Zug/NOUN/NN/6/obl gewartet/warten/VERB/VVPP/0/root",
    ),
    AnnotatedSentence(
        "reparieren=na",
        "(S (NP-SB (ART-NK Das) (NN-NK Dach)) (VAFIN-HD ist) (VP-OC (VP-OC (PP-SBP (APPRART-AC vom)"
        " (NN-NK Nachbarn)) (VVPP-HD repariert)) (VAPP-HD worden)))",
        "Das/der/DET/ART/2/det Dach/Dach/NOUN/NN/7/nsubj:pass ist/sein/AUX/VAFIN/7/aux"
        " vom=von/von/ADP/APPR/6/case dem/der/DET/ART/6/det/Case=Dat"
        " Nachbarn/Nachbar/NOUN/NN/7/obl:agent repariert/reparieren/VERB/VVPP/0/root"
        " worden/werden/AUX/VAPP/7/aux:pass",
    ),
    AnnotatedSentence(
        "sein=k",
        "(S (NP-SB (ART-NK Der) (NN-NK Kaffee)) (VAFIN-HD ist)"
        " (AP-PD (ADV-MO sehr) (ADJD-HD heiß)))",
        "Der/der/DET/ART/2/det Kaffee/Kaffee/NOUN/NN/5/nsubj ist/sein/AUX/VAFIN/5/cop"
        " sehr/sehr/ADV/ADV/5/advmod heiß/heiß/ADJ/ADJD/0/root",
    ),
    AnnotatedSentence(
        "geben=xa",
        "(S (PPER-EP Es) (VVFIN-HD gibt) (NP-OA (PIAT-NK keinen) (NN-NK Kuchen)))",
        "Es/es/PRON/PPER/2/expl gibt/geben/VERB/VVFIN/0/root keinen/kein/DET/PIAT/4/det"
        " Kuchen/Kuchen/NOUN/NN/2/obj",
    ),
    AnnotatedSentence(
        "wissen=nS-dass ankommen=n",
        "(S (PPER-SB Sie) (VVFIN-HD weiß) ($, ,) (S-OC (KOUS-CP dass) (PPER-SB er)"
        " (VVFIN-HD ankommt)))",
        "Sie/sie/PRON/PPER/2/nsubj weiß/wissen/VERB/VVFIN/0/root ,/,/PUNCT/$,/6/punct"
        " dass/dass/SCONJ/KOUS/6/mark er/er/PRON/PPER/6/nsubj ankommt/ankommen/VERB/VVFIN/2/ccomp",
    ),
    AnnotatedSentence(
        "anfangen=ni lesen=na",
        "(S (PPER-SB Er) (VVFIN-HD fängt) (PTKVZ-SVP an) ($, ,) (VP-OC (NP-OA (ART-NK den)"
        " (NN-NK Brief)) (VZ-HD (PTKZU-PM zu) (VVINF-HD lesen))))",
        "Er/er/PRON/PPER/2/nsubj fängt/fangen/VERB/VVFIN/0/root an/an/ADP/PTKVZ/2/compound:prt"
        " ,/,/PUNCT/$,/8/punct den/der/DET/ART/6/det Brief/Brief/NOUN/NN/8/obj"
        " zu/zu/PART/PTKZU/8/mark lesen/lesen/VERB/VVINF/2/xcomp",
    ),
    AnnotatedSentence(
        "freuen=npr:über regnen=x",
        "(S (PPER-SB Er) (VVFIN-HD freut) (PRF-OA sich) (PP-OP (PROAV-PH darüber) ($, ,)"
        " (S-RE (KOUS-CP dass) (PPER-EP es) (VVFIN-HD regnet))))",
        "Er/er/PRON/PPER/2/nsubj freut/freuen/VERB/VVFIN/0/root sich/sich/PRON/PRF/2/expl:pv"
        " darüber/darüber/ADV/PAV/2/advmod ,/,/PUNCT/$,/8/punct dass/dass/SCONJ/KOUS/8/mark"
        " es/es/PRON/PPER/8/expl regnet/regnen/VERB/VVFIN/2/ccomp",
    ),
    AnnotatedSentence(
        "verkaufen=na abreißen=na",
        "(S (NP-SB (ART-NK Das) (NN-NK Haus)) (VAFIN-HD wurde) (CVP-OC (VVPP-CJ verkauft)"
        " (KON-CD und) (VVPP-CJ abgerissen)))",
        "Das/der/DET/ART/2/det Haus/Haus/NOUN/NN/4/nsubj:pass wurde/werden/AUX/VAFIN/4/aux:pass"
        " verkauft/verkaufen/VERB/VVPP/0/root und/und/CCONJ/KON/6/cc"
        " abgerissen/abreißen/VERB/VVPP/4/conj",
    ),
    AnnotatedSentence(
        "helfen=nd schlafen=n",
        "(S (NP-SB (ART-NK Der) (NN-NK Mann) ($, ,) (S-RC (PRELS-SB der) (PPER-DA mir)"
        " (VVFIN-HD hilft))) ($, ,) (VMFIN-HD will) (VVINF-OC schlafen))",
        "Der/der/DET/ART/2/det Mann/Mann/NOUN/NN/9/nsubj ,/,/PUNCT/$,/6/punct"
        " der/der/PRON/PRELS/6/nsubj/PronType=Rel mir/ich/PRON/PPER/6/obl:arg/Case=Dat|PronType=Prs"
        " hilft/helfen/VERB/VVFIN/2/acl:relcl ,/,/PUNCT/$,/6/punct will/wollen/AUX/VMFIN/9/aux"
        " schlafen/schlafen/VERB/VVINF/0/root",
    ),
]
UD_VERSION_1_RELATIONS = {
    "obj": "dobj",
    "obl": "nmod",
    "obl:arg": "iobj",
    "obl:agent": "nmod:agent",
    "nsubj:pass": "nsubjpass",
    "aux:pass": "auxpass",
    "expl:pv": "dobj",
    "acl:relcl": "acl",
}
_FIRST_PHRASE_ID = 500


class _Node(NamedTuple):
    id: int
    word: str | None
    category: str
    function: str
    parent_id: int


def read_file(path, **options):
    """Decode all blocks of the file at `path`, as an ingest does."""
    [source] = find_sources(path, **options).sources
    decoded = DecodedText(sentences=[], trees=[], skips=[])
    for block in source.read_blocks():
        for all_items, block_items in zip(decoded, decode_block(block), strict=True):
            all_items.extend(block_items)
    return decoded


def make_conllu_sentence(ud_words, renamed_relations=None, with_xpos=True):
    """Return the CoNLL-U record for `ud_words`, in the notation of `AnnotatedSentence`."""
    rows = []
    for word_id, word in enumerate(ud_words.split(), 1):
        form, lemma, upos, xpos, head, relation, features = f"{word}/_".split("/")[:7]
        if "=" in form:
            token, form = form.split("=")
            rows.append([f"{word_id}-{word_id + 1}", token, *"________"])
        relation = (renamed_relations or {}).get(relation, relation)
        xpos = xpos if with_xpos else "_"
        rows.append([str(word_id), form, lemma, upos, xpos, features, head, relation, "_", "_"])
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def make_conllu(**options):
    return "".join(
        make_conllu_sentence(sentence.ud_words, **options) for sentence in PARSED_SENTENCES
    )


def make_brackets(with_functions=True):
    text = "".join(f"(ROOT {sentence.brackets} ($. .))\n" for sentence in PARSED_SENTENCES)
    return text if with_functions else re.sub(r"-[A-Z]+ ", " ", text)


def _parse_nodes(brackets):
    """Return the leaves and the phrases of the tree `brackets`."""
    leaves, phrases, parent_ids = [], [], [0]
    for label, word in re.findall(r"\((\S+) (?:([^()]+)\))?|\)", brackets):
        category, _, function = label.partition("-")
        if word:
            leaves.append(_Node(len(leaves) + 1, word, category, function or "--", parent_ids[-1]))
        elif label:
            phrase_id = _FIRST_PHRASE_ID + len(phrases)
            phrases.append(_Node(phrase_id, None, category, function or "--", parent_ids[-1]))
            parent_ids.append(phrase_id)
        else:
            parent_ids.pop()
    return leaves, phrases


def make_negra(version):
    lines = [f"#FORMAT {version}"]
    lemma_cell = "\t--" if version == 4 else ""
    for sentence_id, sentence in enumerate(PARSED_SENTENCES, 1):
        leaves, phrases = _parse_nodes(sentence.brackets)
        lines.append(f"#BOS {sentence_id} 0 0 0")
        lines += [
            f"{node.word or f'#{node.id}'}{lemma_cell}\t\t{node.category}\t--"
            f"\t{node.function}\t{node.parent_id}"
            for node in leaves + phrases
        ]
        lines.append(f"#EOS {sentence_id}")
    return "\n".join(lines) + "\n"


def make_tiger_xml():
    lines = ['<?xml version="1.0"?>', "<corpus><body>"]
    for sentence in PARSED_SENTENCES:
        leaves, phrases = _parse_nodes(sentence.brackets)
        lines.append("<s><graph><terminals>")
        lines += [
            f'<t id="{leaf.id}" word={quoteattr(leaf.word)} pos="{leaf.category}"/>'
            for leaf in leaves
        ]
        lines.append("</terminals><nonterminals>")
        for phrase in phrases:
            edges = "".join(
                f'<edge label="{node.function}" idref="{node.id}"/>'
                for node in leaves + phrases
                if node.parent_id == phrase.id
            )
            lines.append(f'<nt id="{phrase.id}" cat="{phrase.category}">{edges}</nt>')
        lines.append("</nonterminals></graph></s>")
    return "\n".join([*lines, "</body></corpus>\n"])


def make_tiger_conll(trees, row_template):
    """Return `trees` as CoNLL rows with TIGER labels, each formatted with `row_template`."""
    lines = []
    for tree in trees:
        rows = zip(tree.words, tree.tags, tree.heads, tree.labels, strict=True)
        for word_id, (word, tag, head, label) in enumerate(rows, 1):
            label = "--" if label in ("root", "punct") else label.upper()
            row = row_template.format(id=word_id, word=word, tag=tag, head=head + 1, label=label)
            lines.append(row.replace(" ", "\t"))
        lines.append("")
    return "\n".join(lines)
