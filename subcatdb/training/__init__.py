"""Training of the edge labeller, and evaluation of the tagger against gold frames."""

lazy from subcatdb.training.evaluation import Evaluation, evaluate
lazy from subcatdb.training.trainer import train

__all__ = ["Evaluation", "evaluate", "train"]
