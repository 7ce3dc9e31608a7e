"""The few-shot jobs of a study: one per language and number of shots."""

from functools import cached_property

from abuse_acoustics.common.cost import Cost
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.files import path_safe
from abuse_acoustics.common.text import counted, listed
from abuse_acoustics.runtime.keys import Keyed, digest
from abuse_acoustics.splits.few_shot import most_shots, tasks
from abuse_acoustics.study.costs import chosen_cost
from abuse_acoustics.study.plan import Study


class Shots:
    """Nothing is worked out until a run asks for it. Languages go by their wildcards."""

    def __init__(self, study: Study) -> None:
        self._study = study

    @cached_property
    def tasks(self) -> dict[str, Keyed]:
        study, found = self._study, {}
        for name, clips in study.languages.items():
            own = list(tasks(clips[0].language, list(study.grid.values()), study.clips.value))
            labelled = [
                [[(clip.id, clip.abusive) for clip in part] for part in (one.others, one.pool)]
                + [[clip.id for clip in one.test]]
                for one in own
            ]
            found[name] = Keyed(own, digest(labelled))
        return found

    @cached_property
    def jobs(self) -> list[tuple[str, int]]:
        """Zero shots need no job: they are the grid's multi-train."""
        counts = self._study.settings.shots
        return [(name, n) for name, most in self._most.items() for n in counts if 0 < n <= most]

    def zero_shot_splits(self, language: str) -> list[str]:
        return [path_safe(task.zero_shot) for task in self.tasks[language].value]

    def cost(self, language: str) -> Cost:
        """The weighted shots double the rows."""
        splits, draws = self.zero_shot_splits(language), self._study.settings.shot_draws
        one = chosen_cost(self._study, splits[0], fits=3 * draws * len(splits))
        return one._replace(memory_mb=2 * one.memory_mb)

    @property
    def refusal(self) -> str:
        """Why there can be no curve, if so."""
        if not any(self._most.values()):
            return "The target few_shot needs training clips in two languages or more."
        if not self.jobs and 0 not in self._study.settings.shots:
            most = max(self._most.values())
            return (
                f"Setting 'shots': no language has over {counted(most, 'training clip')} a class."
            )
        return ""

    def check(self) -> None:
        if self.refusal:
            raise InputError(self.refusal)

    def left_out(self) -> list[str]:
        """A line for each language that cannot fill every count."""
        return [
            f"Left out for {self._study.languages[name][0].language}: {listed(unfilled)} shots, "
            f"as its smaller class has {counted(most, 'training clip')}."
            for name, most in self._most.items()
            if (unfilled := [str(n) for n in self._study.settings.shots if n > most])
        ]

    @cached_property
    def _most(self) -> dict[str, int]:
        return {name: most_shots(own.value) for name, own in self.tasks.items()}
