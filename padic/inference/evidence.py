"""The tests of one observation against the ordinary explanations, and their outcome."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from padic.estimates import LEVEL
from padic.groups.found import Groups
from padic.inference.chance import SizeNull
from padic.inference.graph_test import RANDOM_WEIGHTS, Rewired
from padic.inference.monte_carlo import is_close
from padic.inference.nulls import Null
from padic.inference.observation import Observation


class ChanceTest(NamedTuple):
    """The test of one ordinary explanation.

    Attributes
    ----------
    name : str
        The explanation, such as "equal mixing" or "rewiring".
    p_value : float
        For "it produced the data", at its most favourable parameters.
    """

    name: str
    p_value: float

    @property
    def ruled_out(self) -> bool:
        """Whether the explanation fails at the 5% level."""
        return self.p_value <= LEVEL


@dataclass(frozen=True, eq=False)
class Evidence:
    """The answer of `HierarchyTest.run`.

    Attributes
    ----------
    seen : Observation
        What was tested.
    tests : tuple of ChanceTest
        Each ordinary explanation's `name` and `p_value`; none if the data can show nothing.
    nulls : tuple of Null
        Those explanations, with their wording and the ranges of their parameters.
    rewired : Rewired or None
        For contacts, their counts beside those of the rewirings that come nearest.
    groups : Groups or None
        What the search for groups gave, if the test needed one.
    """

    seen: Observation
    tests: tuple[ChanceTest, ...] = ()
    nulls: tuple[Null, ...] = ()
    rewired: Rewired | None = None
    groups: Groups | None = None

    @property
    def p_value(self) -> float:
        """The largest p-value, or 1 without tests: chance is ruled out only if each kind is."""
        return max((test.p_value for test in self.tests), default=1.0)

    @property
    def p_value_is_bound(self) -> bool:
        """Whether the p-value was not measured, but lies below `p_value` by the groups' bits."""
        if RANDOM_WEIGHTS in self.nulls:
            return bool(self.groups)
        return self.rewired is not None and self.p_value < self.rewired.p_value

    @property
    def outcome(self) -> Literal["untestable", "chance", "structure", "groups"]:
        """Once chance is ruled out, it is "groups" if some are found, and else "structure"."""
        if not self.tests:
            return "untestable"
        if self.p_value > LEVEL:
            return "chance"
        return "groups" if self.groups else "structure"

    @property
    def close(self) -> bool:
        """Whether the p-value is within a factor of two of 0.05."""
        return bool(is_close(self.p_value))

    @property
    def remaining(self) -> tuple[Null, ...]:
        """The explanations that are not ruled out."""
        pairs = zip(self.nulls, self.tests, strict=True)
        return tuple(null for null, test in pairs if not test.ruled_out)

    @property
    def by_sizes(self) -> bool:
        """Whether the clusters' sizes were tested, and not the links."""
        return any(isinstance(null, SizeNull) for null in self.nulls)
