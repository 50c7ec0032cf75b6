"""Sets of p-adic labels, and the nested balls that they form (Hua & Hovestadt 2021, eq. 2)."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from padic.arithmetic import base_digits, check_prime, multiplicity
from padic.checks import check_int, settle

MAX_VERTICES = 10**8
SHOWN_LABELS = 12


class Balls(NamedTuple):
    """Equal balls, each a range of places in digit order.

    Attributes
    ----------
    level : int
        The labels in a ball share so many first digits, and no more.
    above : int
        The level at which they part from the nearest label outside, or -1 if there is none.
    size : int
        The number of labels in each.
    starts : numpy.ndarray
        The place of each one's first label.
    """

    level: int
    above: int
    size: int
    starts: NDArray[np.uint32]

    @property
    def pairs(self) -> int:
        """The number of pairs that lie within these balls."""
        return len(self.starts) * math.comb(self.size, 2)


@dataclass(frozen=True, init=False, repr=False)
class Hierarchy:
    """Labels whose p-adic distances nest them in blocks.

    Parameters
    ----------
    notation : str
        The branches at each level, and a prime. "3.2.3_3" is every number in base 3 whose digits,
        least significant first, are below 3, 2 and 3: three blocks, each of two blocks of three.
    n : int, optional
        Cut that set to its smallest labels.

    Attributes
    ----------
    prime : int
        The base of the labels.
    n : int
        The number of labels.
    branching : tuple of int
        The notation's branches at each level; empty for the result of `from_labels`.

    Examples
    --------
    >>> Hierarchy("2.2_3").labels
    (0, 1, 3, 4)
    """

    prime: int
    n: int
    branching: tuple[int, ...]
    _given: tuple[int, ...] = field(hash=False)

    def __init__(self, notation: str, n: int | None = None) -> None:
        if not isinstance(notation, str):
            raise TypeError(f"a notation is text, such as '3.2.3_3'; got {notation!r}")
        match = re.fullmatch(r"([0-9]+(?:\.[0-9]+)*)_([0-9]+)", notation.strip())
        if not match:
            raise ValueError(
                f"cannot read {notation!r}: write the number of branches at each level, with dots "
                "between, then _ and a prime, as in '3.2.3_3'"
            )
        branching, prime = tuple(map(int, match[1].split("."))), check_prime(int(match[2]))
        if min(branching) < 1:
            raise ValueError(f"each level needs at least one branch, and {notation!r} has a 0")
        if max(branching) > prime:
            raise ValueError(
                f"base {prime} has only {prime} digits, and {notation!r} needs {max(branching)}; "
                "take a larger prime or fewer branches"
            )
        full = math.prod(branching)
        n = full if n is None else check_int("n", n, 1)
        if n > full:
            raise ValueError(f"{notation!r} has only {full:,} labels, fewer than n = {n:,}")
        check_int("the number of vertices", n, 1, MAX_VERTICES)
        settle(self, prime=prime, n=n, branching=branching, _given=())

    @classmethod
    def from_labels(cls, labels: Iterable[int], prime: int) -> Self:
        """Return the general hierarchy of any labels.

        Parameters
        ----------
        labels : iterable of int
            Distinct whole numbers from 0 up.
        prime : int
            The prime whose distances nest them.

        Returns
        -------
        Hierarchy
            Its blocks may differ in size and in depth.

        Examples
        --------
        >>> Hierarchy.from_labels([9, 0, 1, 3, 10], prime=3).pairs  # By the level where they part.
        {0: 6, 1: 2, 2: 2}
        """
        prime, given = check_prime(prime), sorted(check_int("a label", x) for x in labels)
        check_int("the number of labels", len(given), 1, MAX_VERTICES)
        for a, b in itertools.pairwise(given):
            if a == b:
                raise ValueError(f"the label {a} is repeated; each vertex needs its own")
        self = object.__new__(cls)
        settle(self, prime=prime, n=len(given), branching=(), _given=tuple(given))
        return self

    def cut(self, n: int) -> Hierarchy:
        """Return the hierarchy of the smallest labels.

        Parameters
        ----------
        n : int
            How many to keep.

        Returns
        -------
        Hierarchy
            It has the same prime.
        """
        if check_int("n", n, 1) > self.n:
            raise ValueError(f"{self} has only {self.n:,} labels, fewer than n = {n:,}")
        if n == self.n:
            return self
        if self.branching:
            return Hierarchy(str(self), n)
        return Hierarchy.from_labels(self._given[:n], self.prime)

    @cached_property
    def labels(self) -> tuple[int, ...]:
        """The labels, ascending."""
        labels = [0]
        for level, branches in enumerate(self.branching):
            step = self.prime**level
            grown = (label + digit * step for digit in range(branches) for label in labels)
            labels = list(itertools.islice(grown, self.n))
        return self._given or tuple(labels)

    @cached_property
    def ordered(self) -> tuple[int, ...]:
        """The labels in digit order, least significant first, in which each ball is a range."""
        if not self.branching:
            return tuple(sorted(self.labels, key=lambda label: base_digits(label, self.prime)))
        rest, keys = np.arange(self.n), []
        for branches in self.branching:
            rest, digit = np.divmod(rest, min(branches, self.n))
            keys.append(digit)
        return tuple(self.labels[i] for i in np.lexsort(keys[::-1]).tolist())

    @cached_property
    def balls(self) -> tuple[Balls, ...]:
        """Every ball of two or more labels, grouped, from the top level down."""
        found = self._regular_balls() if self.branching else self._general_balls()
        return tuple(sorted(found, key=lambda balls: balls[:3]))

    @cached_property
    def pairs(self) -> dict[int, int]:
        """For each level at which labels part, the number of pairs that do."""
        pairs: dict[int, int] = defaultdict(int)
        for balls in self.balls:
            pairs[balls.level] += balls.pairs
            pairs[balls.above] -= balls.pairs
        return {level: count for level, count in sorted(pairs.items()) if level >= 0}

    def _regular_balls(self) -> Iterable[Balls]:
        # The n smallest labels are dealt to the branches in turn, so sizes differ by one at most.
        front, above = {self.n: np.zeros(1, np.uint32)}, -1
        for level, branches in enumerate(self.branching):
            if branches == 1:
                continue
            below = defaultdict(list)
            for size, starts in front.items():
                if size > 1:
                    yield Balls(level, above, size, starts)
                small, more = divmod(size, branches)
                for part, first, count in (
                    (small + 1, 0, more),
                    (small, more * (small + 1), branches - more),
                ):
                    if part > 1 and count:
                        offsets = first + part * np.arange(count, dtype=np.uint32)
                        below[part].append((starts[:, None] + offsets).ravel())
            front, above = {size: np.concatenate(parts) for size, parts in below.items()}, level

    def _general_balls(self) -> Iterable[Balls]:
        gaps = [multiplicity(b - a, self.prime) for a, b in itertools.pairwise(self.ordered)]
        groups, opened = defaultdict(list), [(-1, 0)]
        for place, gap in enumerate([*gaps, -1]):
            start = place
            while opened[-1][0] > gap:
                level, start = opened.pop()
                groups[level, max(gap, opened[-1][0]), place + 1 - start].append(start)
            if opened[-1][0] < gap:
                opened.append((gap, start))
        return (Balls(*key, np.array(starts, np.uint32)) for key, starts in groups.items())

    def __str__(self) -> str:
        return (
            f"{'.'.join(map(str, self.branching))}_{self.prime}" if self.branching else repr(self)
        )

    def __repr__(self) -> str:
        if self.branching:
            cut = f", n={self.n}" if self.n < math.prod(self.branching) else ""
            return f"Hierarchy('{self}'{cut})"
        shown = list(self._given) if self.n <= SHOWN_LABELS else f"<{self.n:,} labels>"
        return f"Hierarchy.from_labels({shown}, prime={self.prime})"
