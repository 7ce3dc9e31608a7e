"""Random forests and extra trees, kept as arrays of their nodes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from abuse_acoustics.common.cost import Cost
from abuse_acoustics.models.cost import fit_cost, rows_held
from abuse_acoustics.models.estimators.base import Estimator, TreeShap

_LEAF = -1
_ROWS_AT_ONCE = 1_024


class Tree(NamedTuple):
    """One entry per node, with the root first."""

    left: np.ndarray  # the child for values up to the threshold, or _LEAF
    right: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    cover: np.ndarray  # the weight of the training rows that reach the node
    proportions: np.ndarray  # nodes × the two classes


@dataclass
class Forest(Estimator):
    """The fields of `Tree`, for all trees end to end. Children count from their tree's root."""

    roots: np.ndarray
    left: np.ndarray
    right: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    cover: np.ndarray
    proportions: np.ndarray

    @staticmethod
    def cost(train_rows: int, test_rows: int, width: int) -> Cost:
        seconds = 0.1 + 6e-6 * train_rows**1.35 * math.sqrt(width)
        return fit_cost(seconds, rows_held(train_rows, test_rows), width)

    @classmethod
    def fit(cls, stock: Any, inputs: np.ndarray, labels: np.ndarray) -> Self:
        stock.fit(inputs, labels)
        return cls.of_trees([cls._arrays(member.tree_) for member in stock.estimators_])

    @staticmethod
    def proportions_of(tree: Any) -> np.ndarray:
        return tree.value[:, 0]

    @classmethod
    def of_trees(cls, trees: Sequence[Tree]) -> Self:
        roots = np.cumsum([0, *(len(tree.left) for tree in trees[:-1])])
        return cls(roots, *map(np.concatenate, zip(*trees, strict=True)))

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return self.predict(inputs)[0]

    def predict(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        other, abusive = self.mean_votes(inputs)
        return abusive, abusive > other

    def mean_votes(self, inputs: np.ndarray) -> np.ndarray:
        """The two classes × rows."""
        pieces = np.split(inputs, range(_ROWS_AT_ONCE, len(inputs), _ROWS_AT_ONCE))
        votes = [self.proportions[self._leaves(piece)].sum(axis=0) for piece in pieces]
        return np.concatenate(votes).T / len(self.roots)

    def shap(self, centre: np.ndarray) -> TreeShap:
        trees = [
            {
                "children_left": self.left[nodes],
                "children_right": self.right[nodes],
                "children_default": self.left[nodes],
                "features": self.feature[nodes],
                "thresholds": self.threshold[nodes],
                "values": self.proportions[nodes, 1:] / len(self.roots),
                "node_sample_weight": self.cover[nodes],
            }
            for nodes in np.split(np.arange(len(self.left)), self.roots[1:])
        ]
        return TreeShap({"trees": trees, "input_dtype": np.float32}, self.scores)

    def _leaves(self, rows: np.ndarray) -> np.ndarray:
        """Trees × rows. All pairs of them descend together, a level at a time."""
        values = rows.astype(np.float32).ravel()  # The trees were grown on float32.
        root = np.repeat(self.roots, len(rows))
        row_start = np.tile(np.arange(len(rows)) * rows.shape[1], len(self.roots))
        node = root.copy()
        moving = np.flatnonzero(self.left[node] != _LEAF)
        while len(moving):
            at = node[moving]
            goes_left = values[row_start[moving] + self.feature[at]] <= self.threshold[at]
            node[moving] = at = root[moving] + np.where(goes_left, self.left[at], self.right[at])
            moving = moving[self.left[at] != _LEAF]
        return node.reshape(len(self.roots), len(rows))

    @classmethod
    def _arrays(cls, tree: Any) -> Tree:
        splits = tree.children_left, tree.children_right, tree.feature, tree.threshold
        return Tree(*splits, tree.weighted_n_node_samples, cls.proportions_of(tree))
