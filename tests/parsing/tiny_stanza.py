"""Training of a Stanza pipeline that is overfitted to three sentences."""

import contextlib
import io
import json

lazy import torch
lazy from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer

# form, lemma, UPOS, STTS, features, head, relation; a bare "2-3 zum" is a multiword token.
TREEBANK = """\
Sie sie PRON PPER Case=Nom 2 nsubj
gibt geben VERB VVFIN VerbForm=Fin 0 root
dem der DET ART Case=Dat 4 det
Kind Kind NOUN NN Case=Dat 2 obl:arg
einen ein DET ART Case=Acc 6 det
Apfel Apfel NOUN NN Case=Acc 2 obj
. . PUNCT $. _ 2 punct

Er er PRON PPER Case=Nom 2 nsubj
geht gehen VERB VVFIN VerbForm=Fin 0 root
3-4 zum
zu zu ADP APPR _ 5 case
dem der DET ART Case=Dat 5 det
Bahnhof Bahnhof NOUN NN Case=Dat 2 obl
. . PUNCT $. _ 2 punct

Wir wir PRON PPER Case=Nom 5 nsubj
haben haben AUX VAFIN VerbForm=Fin 5 aux
den der DET ART Case=Acc 4 det
Brief Brief NOUN NN Case=Acc 5 obj
gelesen lesen VERB VVPP VerbForm=Part 0 root
. . PUNCT $. _ 5 punct"""

TEXTS = [
    "Sie gibt dem Kind einen Apfel.",
    "Er geht zum Bahnhof.",
    "Wir haben den Brief gelesen.",
]


def format_conllu():
    blocks = []
    for text, block in zip(TEXTS, TREEBANK.split("\n\n"), strict=True):
        lines, word_id = [f"# text = {text}"], 0
        for row in (line.split() for line in block.splitlines()):
            if len(row) == 2:
                lines.append("\t".join(row + ["_"] * 8))
            else:
                word_id += 1
                lines.append("\t".join([str(word_id), *row, "_", "_"]))
        lines[-2] = lines[-2][:-1] + "SpaceAfter=No"
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


def format_token_labels(text):
    """Label each character of `text`: 0 inside a token, 1 at its end, 3 at a multiword's end."""
    words = text.removesuffix(".").split()
    word_labels = ["0" * (len(word) - 1) + ("3" if word == "zum" else "1") for word in words]
    return "0".join(word_labels) + "2"


def train_pipeline(model_directory, data_directory):
    """Train the five processors on files in `data_directory`; save them in `model_directory`."""
    torch.set_num_threads(1)
    trees, text, labels, mwt = (
        data_directory / name for name in ("a.conllu", "a.txt", "a.lab", "a.json")
    )
    trees.write_text(format_conllu() * 8, encoding="utf-8")
    text.write_text("\n\n".join(TEXTS * 8) + "\n\n", encoding="utf-8")
    labels.write_text("\n\n".join(map(format_token_labels, TEXTS * 8)) + "\n\n")
    mwt.write_text(json.dumps([[["zum", ["zu", "dem"]], 8]]))

    def run_trainer(trainer, options, **files):
        file_arguments = [part for name, file in files.items() for part in (f"--{name}", str(file))]
        with contextlib.redirect_stdout(io.StringIO()):
            trainer.main(
                [
                    *options.split(),
                    *file_arguments,
                    "--shorthand=de_tiny",
                    f"--save_dir={model_directory}",
                ]
            )

    data_files = {
        "train_file": trees,
        "eval_file": trees,
        "output_file": data_directory / "out.conllu",
    }
    network_options = (
        "--lang de --no_pretrain --no_char --hidden_dim 32 --deep_biaff_hidden_dim 32 --lr 0.02"
        " --num_layers 1 --dropout 0 --word_dropout 0 --word_cutoff 1 --augment_nopunct 0"
        " --max_steps 60 --eval_interval 60 --optim adam --no_second_optim --seed 1"
    )
    run_trainer(
        tokenizer,
        "--lang de --steps 100 --eval_steps 100 --lr0 0.02 --max_seqlen 40 --batch_size 8"
        " --hidden_dim 16 --dropout 0 --unit_dropout 0 --tok_noise 0 --seed 1",
        txt_file=text,
        label_file=labels,
        dev_txt_file=text,
        dev_label_file=labels,
        mwt_json_file=mwt,
        dev_conll_gold=trees,
        conll_file=data_directory / "out.conllu",
    )
    run_trainer(mwt_expander, "--lang de --dict_only", gold_file=trees, **data_files)
    run_trainer(lemmatizer, "--dict_only", **data_files)
    run_trainer(tagger, f"{network_options} --composite_deep_biaff_hidden_dim 16", **data_files)
    run_trainer(
        parser, f"{network_options} --no_checkpoint --deep_biaff_output_dim 16", **data_files
    )
