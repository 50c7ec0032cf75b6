"""The test's statistic: a small neural network that tells hierarchical rows from ER's.

How it was learned bears on the test's power, never on its validity: the null is simulated afresh.
"""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.inference.summary import Summary
from padic.models.base import Floats

RATES = (0.01, 0.01, 0.006, 0.003, 0.002, 0.001, 0.0003, 0.0001)  # Of learning, pass by pass.


@dataclass(frozen=True, eq=False)
class Classifier:
    """Gives each row the log odds that a hierarchy made it. It is plain arrays, so it travels."""

    summary: Summary
    edges: Floats  # The edge counts at which a graph's scale is known; otherwise just one 0.
    centre: Floats  # The features' mean under ER at each, and their spread.
    spread: Floats
    layers: tuple[tuple[Floats, Floats], ...] = ()

    @classmethod
    def learn(cls, summary: Summary, null: Floats, other: Floats, seed: int) -> Classifier:
        """Train on rows of ER, shaped (densities, draws, width), against rows of hierarchies."""
        from sklearn.neural_network import MLPClassifier

        probe = null[:, : 100_000 // len(null)]
        raw = _raw(
            summary, probe if summary.edges is not None else probe.reshape(1, -1, null.shape[2])
        )
        edges = np.zeros(1) if summary.edges is None else null[:, 0, -4]
        learned = cls(summary, edges, raw.mean(axis=1), raw.std(axis=1) + 0.1)
        network = MLPClassifier((32, 16), max_iter=1, warm_start=True, random_state=seed % 2**32)
        size, rng = min(len(other), 50_000), np.random.default_rng(seed)
        labels, weights = np.arange(2 * size) >= size, np.ones(len(null))
        for rate in RATES:
            density = rng.choice(len(null), size, p=weights / weights.sum())
            drawn = null[density, rng.integers(null.shape[1], size=size)]
            rows = np.vstack([drawn, rng.choice(other, size, replace=False)])
            network.set_params(learning_rate_init=rate, batch_size=min(512, size))
            _one_pass(network, learned.features(rows), labels)
            layers = tuple(zip(network.coefs_, network.intercepts_, strict=True))
            learned = replace(learned, layers=layers)
            if summary.edges is None and len(summary.bins) > 1:
                # The worst density sets the p-value, so the next pass dwells on the worst ones.
                # A few sizes say too little about the density for that to help.
                scores = learned(probe)
                alarms = (scores >= np.quantile(scores, 0.95, axis=1).max()).mean(axis=1)
                weights *= (alarms + 0.02) ** 0.5
        return learned

    def features(self, rows: NDArray[Any]) -> Floats:
        """Return how far each number lies from ER's, with the far tails drawn in."""
        raw = _raw(self.summary, rows)
        if self.summary.edges is None:
            return np.asarray((raw - self.centre[0]) / self.spread[0])
        centre, spread = (
            np.column_stack([np.interp(rows[:, -4], self.edges, column) for column in table.T])
            for table in (self.centre, self.spread)
        )
        place = np.interp(rows[:, -4], self.edges, np.linspace(-1, 1, len(self.edges)))
        return np.column_stack([np.arcsinh((raw - centre) / spread / 3) * 3, place])

    def __call__(self, rows: NDArray[Any]) -> Floats:
        """Score rows of any leading shape."""
        values = self.features(rows.reshape(-1, rows.shape[-1]))
        for depth, (weights, offsets) in enumerate(self.layers):
            values = (np.maximum(values, 0, out=values) if depth else values) @ weights
            values += offsets
        return values.reshape(rows.shape[:-1])


def _one_pass(network: Any, features: Floats, labels: NDArray[np.bool_]) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")
        # scikit-learn turns an interrupt into this warning, and would carry on half trained.
        warnings.filterwarnings("error", "Training interrupted by user")
        try:
            network.fit(features, labels)
        except UserWarning as warning:
            raise warning.__context__ or warning from None


def _raw(summary: Summary, rows: NDArray[Any]) -> Floats:
    return np.concatenate([summary.standardised(rows), np.log1p(rows[..., : summary.k])], axis=-1)
