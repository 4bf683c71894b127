"""The options of clustering. The CLI imports this module at start-up, so it must stay light."""

from dataclasses import dataclass
from enum import StrEnum

from subcatdb.arguments import parse_choice, validate_integer
from subcatdb.frames import FrameLevel

_MAX_RESTARTS = 1000


class ClusteringMethod(StrEnum):
    """Ward's method on profiles of frames and fillers, or the k-means of Roberts et al. (2014)."""

    PROFILES = "profiles"
    KMEANS = "kmeans"


class Divergence(StrEnum):
    """The distance between frame distributions that k-means minimises."""

    INFORMATION_RADIUS = "irad"
    SKEW = "skew"


class Initialisation(StrEnum):
    """The source of the initial partition of k-means."""

    WARD = "ward"
    RANDOM = "random"
    GOLD = "gold"


@dataclass(frozen=True)
class KMeansOptions:
    """The options of k-means on frame distributions.

    `level` is a `FrameLevel`, `distance` a `Divergence` and `start` an `Initialisation`, each
    given as a member or as its value. `restarts` is the number of random initial partitions.
    """

    level: str = FrameLevel.FRAME
    distance: str = Divergence.INFORMATION_RADIUS
    start: str = Initialisation.WARD
    restarts: int = 10

    def __post_init__(self) -> None:
        parse_choice(FrameLevel, self.level, "level")
        parse_choice(Divergence, self.distance, "distance")
        parse_choice(Initialisation, self.start, "start")
        validate_integer("restarts", self.restarts, 1, _MAX_RESTARTS)
