"""The sizes of the error analysis's jobs, from the test clips: the errors are not yet known."""

import math

from abuse_acoustics.common.cost import Cost
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.splits.conditions import ALL
from abuse_acoustics.study.costs import chosen_cost, extraction_cost
from abuse_acoustics.study.plan import Study

# Of test clips. The wrong ones among them make a file of a few MB.
_SECONDS_A_SHARD = 5_400
_CLIPS_AN_ERROR = 5


def audio_shards(study: Study) -> range:
    tested = _tested(study, *study.of_condition(ALL))
    return range(math.ceil(sum(clip.audio.seconds for clip in tested) / _SECONDS_A_SHARD))


def explaining_cost(study: Study, split: str) -> Cost:
    """An encoder hears the wrong clips again."""
    tested, settings = _tested(study, split), study.settings
    cost = chosen_cost(study, split, fits=1, seconds=0.03 * len(tested))
    extractors = map(settings.extractor, {model.feature_set for model in settings.candidates})
    if not (encoders := [one for one in extractors if not one.has_named_features]):
        return cost
    again = extraction_cost(study, encoders, tested[::_CLIPS_AN_ERROR])
    return Cost(cost.seconds + again.seconds, cost.memory_mb + again.memory_mb, again.gpus)


def _tested(study: Study, *splits: str) -> list[Clip]:
    ids = {clip for split in splits for clip in study.splits[split].test}
    return [clip for clip in study.clips.value if clip.id in ids]
