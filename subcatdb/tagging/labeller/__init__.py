"""The edge labeller, which labels bare trees and corrects the labels of a parser."""

lazy from subcatdb.tagging.labeller.model import EdgeLabeller, load_labeller

__all__ = ["EdgeLabeller", "load_labeller"]
