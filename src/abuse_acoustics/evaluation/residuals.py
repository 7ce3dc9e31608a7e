"""Split an estimate's sampling error among the speakers, who are independent of each other."""

from typing import NamedTuple

import numpy as np

from abuse_acoustics.evaluation.sample import Sample


class Terms(NamedTuple):
    """An estimate as a sum over the clips. Means and differences of estimates are such sums too."""

    weight: np.ndarray  # what the clip's decision can add to the estimate; 0 if it is not scored
    credit: np.ndarray  # how much of that it does add
    influence: np.ndarray  # what one more such clip would add

    def where(self, mask: np.ndarray) -> Terms:
        return Terms(*(column[mask] for column in self))


def unit_residuals(sample: Sample, terms: Terms) -> np.ndarray:
    """One value per unit. Their squares add up to the estimate's variance."""
    residuals = decision_residuals(sample, terms) + _composition_residuals(sample, terms)
    return np.bincount(codes(sample.unit), residuals)


def decision_residuals(sample: Sample, terms: Terms) -> np.ndarray:
    """How far each clip's credit lies from that of its class in its language.

    A speaker draws that mean towards themself, which 1 / √(1 − their share of it) undoes (Bell and
    McCaffrey's CR2). A class's only speaker in a language is held against all languages' mean.
    """
    group, label = codes(sample.language, sample.abusive), codes(sample.abusive)
    member = codes(group, sample.unit)
    is_alone = _total(member, np.ones(len(member))) == _total(group, np.ones(len(group)))
    weight, credit = (
        np.where(is_alone, _total(label, values), _total(group, values))
        for values in (terms.weight, terms.credit)
    )
    others_share = 1 - _total(member, terms.weight) / weight
    residuals = (terms.credit - terms.weight * credit / weight) / np.sqrt(others_share.clip(1e-12))
    # With nothing to compare it to, a decision counts as the toss of a coin.
    return np.where(others_share > 1e-12, residuals, terms.weight / 2)


def degrees_of_freedom(sample: Sample, weight: np.ndarray) -> float:
    """Satterthwaite's: few where a few speakers, overall or in a language or class, weigh most."""
    everyone = np.zeros(len(weight), np.int64)
    by_class = codes(sample.language, sample.abusive)
    return max(1.0, min(_satterthwaite(part, sample.unit, weight) for part in (everyone, by_class)))


def codes(*columns: np.ndarray) -> np.ndarray:
    """Number the distinct rows of these columns from 0."""
    key = columns[0].astype(np.int64)
    for column in columns[1:]:
        key = key * (int(column.max()) + 1) + column
    return np.unique(key, return_inverse=True)[1]


def _composition_residuals(sample: Sample, terms: Terms) -> np.ndarray:
    """Other speakers would bring another mix of classes and languages, which moves F1 above all."""
    group, language = codes(sample.language, sample.abusive), codes(sample.language)
    expected = terms.weight * _total(group, terms.influence) / _total(group, terms.weight)
    member = codes(language, sample.unit)
    share_of_member = 1 / np.bincount(member)[member]
    members = _total(language, share_of_member).round()
    centred = expected - share_of_member * _total(language, expected) / members
    return centred * np.sqrt(members / np.maximum(members - 1, 1))


def _satterthwaite(stratum: np.ndarray, unit: np.ndarray, weight: np.ndarray) -> float:
    variance = np.bincount(stratum, weight * _total(codes(stratum, unit), weight))
    effective_units = np.bincount(stratum, weight) ** 2 / variance
    return float(variance.sum() ** 2 / (variance**2 / np.maximum(effective_units - 1, 1)).sum())


def _total(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each clip, the sum over its group."""
    return np.bincount(group, values)[group]
