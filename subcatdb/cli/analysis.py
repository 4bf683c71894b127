"""The commands that analyse a lexicon: cluster and compositionality."""

from typing import Any

import click

import subcatdb
from subcatdb.analysis.clustering.options import ClusteringMethod, Divergence, Initialisation
from subcatdb.analysis.compositionality.settings import Method, NounInput, Probability
from subcatdb.cli.messages import print_result
from subcatdb.cli.options import FILE_TYPE, EnumChoice, combine_options, db_option, format_option
from subcatdb.cli.progress import show_progress
from subcatdb.frames import FrameLevel
from subcatdb.output.writers import OutputFormat
lazy from subcatdb.analysis.clustering.results import Evaluation

_run_options = combine_options(
    click.option("--seed", type=int, default=0, help="The random seed. Default: 0."),
    click.option(
        "--store/--no-store", default=True, help="Store the run in the lexicon (the default)."
    ),
    db_option,
    format_option,
)


@click.command()
@click.argument("verbs", metavar="[VERB|FILE]...", nargs=-1)
@click.option("--query", help="Cluster the verbs in the result of this query.")
@click.option("--gold", type=FILE_TYPE, help="Cluster this file's verbs; evaluate on its classes.")
@click.option("-k", "--k", "--clusters", "k", type=int, help="The number of clusters.")
@click.option(
    "--min-count", type=int, help="Omit verbs with fewer instances. For the whole lexicon: 6."
)
@click.option(
    "--method",
    type=EnumChoice(ClusteringMethod),
    help="Default: profiles, of syntax and fillers. kmeans is the method of Roberts et al.",
)
@click.option(
    "--level", type=EnumChoice(FrameLevel), help="kmeans: the frame level. Default: frame."
)
@click.option(
    "--distance",
    type=EnumChoice(Divergence),
    help="kmeans: information radius (the default) or skew divergence.",
)
@click.option(
    "--start", type=EnumChoice(Initialisation), help="kmeans: the initial partition. Default: ward."
)
@click.option("--restarts", type=int, help="kmeans: the number of random starts. Default: 10.")
@click.option("--table", is_flag=True, help="With --gold: reproduce Table 1 of Roberts et al.")
@click.option("--members", is_flag=True, help="With --gold: print the verbs, not the scores.")
@click.option("--dendrogram", type=FILE_TYPE, help="Plot the dendrogram to a .png, .svg or .pdf.")
@click.option("--heatmap", type=FILE_TYPE, help="Plot the distinctive frames' shares to this file.")
@_run_options
def cluster(
    verbs: tuple[str, ...], members: bool, output_format: OutputFormat, **options: Any
) -> None:
    """Group verbs into semantic classes.

    Without verbs, files that list verbs, a query or a gold file, it clusters the whole lexicon.

    \b
    Examples:
      subcatdb cluster
      subcatdb cluster geben schenken regnen schneien -k 2
      subcatdb cluster my-verbs.csv --dendrogram tree.pdf --heatmap frames.png
      subcatdb cluster --query 'verbs where base = setzen' --format csv
      subcatdb cluster --gold classes.tsv
      subcatdb cluster --gold classes.tsv --table
    """
    with show_progress() as progress:
        result = subcatdb.cluster(verbs or None, progress=progress, **options)
    if members and isinstance(result, Evaluation):
        result = result.clusters
    print_result(result, output_format)


@click.command()
@click.argument("verbs", nargs=-1, metavar="[VERB]...")
@click.option("--verbs", "verb_file", type=FILE_TYPE, help="Score the verbs listed in this file.")
@click.option("--query", help="Score the verbs in the result of this query.")
@click.option("--particle", help="Show the frame changes that are typical of this particle.")
@click.option("--gold", type=FILE_TYPE, help="Evaluate on the ratings in this CSV or TSV file.")
@click.option("--plot", type=FILE_TYPE, help="Plot scores against ratings: a .png, .svg or .pdf.")
@click.option(
    "--all",
    "every",
    is_flag=True,
    help="List every rated verb, every setting of a sweep, or also the verbs without a score.",
)
@click.option("--method", type=EnumChoice(Method), help="Default: combined.")
@click.option("--input", type=EnumChoice(NounInput), multiple=True, help="LSC, PAC: the nouns.")
@click.option("--clusters", type=int, multiple=True, help="LSC, PAC: the number of clusters.")
@click.option("--iterations", type=int, multiple=True, help="LSC, PAC: the iterations of EM.")
@click.option("--threshold", type=float, multiple=True, help="LSC, PAC: the membership threshold.")
@click.option(
    "--probability",
    type=EnumChoice(Probability),
    help="LSC, PAC: what the threshold applies to. Default: verb-given-cluster, p(v|c).",
)
@click.option(
    "--band",
    type=(int, int),
    metavar="LOW HIGH",
    help="LSC, PAC: the frequency range of the other verbs that are clustered. "
    "Default: the paper's 1000 10000, scaled to the corpus.",
)
@click.option(
    "--wordnet",
    metavar="FILE_OR_NAME",
    help="PAC: a WN-LMF file, or a wordnet installed with `python -m wn download odenet`.",
)
@click.option(
    "--sweep",
    is_flag=True,
    default=None,
    help="LSC, PAC: run all of the paper's settings, or those given by repeating an option.",
)
@click.option("--show-cluster", metavar="VERB_OR_NUMBER", help="LSC, PAC: print one cluster.")
@_run_options
def compositionality(verbs: tuple[str, ...], output_format: OutputFormat, **options: Any) -> None:
    """Score how much of its base's meaning a particle verb keeps.

    Scores range from 0 (fangen in anfangen) to 1 (lächeln in anlächeln). Without verbs, all
    particle verbs are scored. LSC and PAC are the methods of Kühner and Schulte im Walde (2010),
    and default to that paper's best settings.

    \b
    Examples:
      subcatdb compositionality anlächeln
      subcatdb compositionality --particle an
      subcatdb compositionality --gold ratings.csv --plot scatter.png
      subcatdb compositionality --method lsc --show-cluster schicken
      subcatdb compositionality --gold ratings.csv --sweep --wordnet odenet
    """
    specified_options = {name: value for name, value in options.items() if value not in (None, ())}
    with show_progress() as progress:
        result = subcatdb.compositionality(verbs, progress=progress, **specified_options)
    print_result(result, output_format)
