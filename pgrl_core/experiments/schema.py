"""The keys of an experiment file, beside its problem, and the values of a sweep as people type them."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator

from pgrl_core.errors import InputError
from pgrl_core.experiments.measures import MEASURES
from pgrl_core.files.problem_schema import MAX_NAME, FirstFormat, Name, Number, Section
from pgrl_core.settings import Value
from pgrl_core.settings.catalogue import EPISODES, RUNS, SEED
from pgrl_core.settings.parameter import Parameter, Place, normal_name

MAX_VARIANTS, MAX_VALUES = 12, 100

MEASURE = Parameter(
    "measure", "Measure", "What is plotted.", choices={name: each.help for name, each in MEASURES.items()}
)
STATISTIC = Parameter(
    "statistic",
    "Over the runs",
    "How the runs are summed up.",
    choices={"mean": "With Student's 95% interval.", "median": "A rare bad run does not drag it."},
)
PLOT = Parameter(
    "plot", "Plot", "The figure that is shown first.", choices=dict.fromkeys(("curves", "sweep", "heatmap"), "")
)
POINTS = Parameter("points", "Points", "The most points on a curve.", limits=(1, 2_000), whole=True)
THREADS = Parameter("threads", "Threads", "How many to use; one for each core by default.", limits=(1, 256), whole=True)

Options = dict[str, Any]
_ELLIPSES = ("...", "…", "..")


def _as(parameter: Parameter) -> BeforeValidator:
    def read(typed: object) -> Value:
        try:
            return parameter.read(typed, lambda _: "")
        except InputError as cause:
            raise ValueError(str(cause).removeprefix(": ")) from None

    return BeforeValidator(read)


def _folded(options: object) -> Options:
    if not isinstance(options, Mapping):
        raise ValueError("must be a table of settings")
    folded = {normal_name(str(key)).replace("-", "_"): value for key, value in options.items()}
    if len(folded) < len(options):
        raise ValueError("a setting is given twice")
    return folded


Folded = Annotated[Options, BeforeValidator(_folded)]


class Plan(Section):
    format: FirstFormat = 1
    title: Annotated[str, Field(max_length=MAX_NAME)] = ""
    description: Annotated[str, Field(max_length=2_000)] = ""
    runs: Annotated[int, _as(RUNS)]
    episodes: Annotated[int, _as(EPISODES)] = 500
    seed: Annotated[int, _as(SEED)] = 0
    measure: Annotated[str, _as(MEASURE)] = "return"
    state: Name | None = None
    action: Name | None = None
    statistic: Annotated[str, _as(STATISTIC)] = "mean"
    last: Annotated[int, _as(EPISODES)] | None = None
    points: Annotated[int, _as(POINTS)] = 250
    plot: Annotated[str, _as(PLOT)] | None = None
    range: tuple[Number, Number] | None = None
    lines: Annotated[dict[Name, Number], Field(max_length=6)] = Field({})
    settings: Folded = Field({})
    sweep: Folded = Field({})
    variants: Annotated[list[Folded], Field(max_length=MAX_VARIANTS)] = Field([])

    @field_validator("variants", mode="before")
    @classmethod
    def _by_name(cls, variants: object) -> object:
        if isinstance(variants, Mapping):
            return [{"name": name, **_folded(options)} for name, options in variants.items()]
        return variants

    @field_validator("sweep")
    @classmethod
    def _two_axes(cls, sweep: Options) -> Options:
        if len(sweep) > 2:
            raise ValueError("at most two settings can be swept. Compare a third as variants")
        return sweep

    @field_validator("range")
    @classmethod
    def _rising(cls, ends: tuple[float, float] | None) -> tuple[float, float] | None:
        if ends and not ends[1] - ends[0] > 1e-9 * max(map(abs, ends)):
            raise ValueError("must be the low end and then the high end")
        return ends


def sweep_values(parameter: Parameter, given: Any, place: Place) -> tuple[Value, ...]:
    """From a list, or from text such as "0.1, 0.5, 1", "0.1, 0.2, ..., 1" or "1, 2, 4, ..., 64"."""
    here = place(parameter.name)
    words = _words(given) if isinstance(given, str) else list(given) if hasattr(given, "__iter__") else [given]
    values: list[Value] = []
    for index, word in enumerate(words[: MAX_VALUES + 1]):
        if not (isinstance(word, str) and word in _ELLIPSES):
            values.append(parameter.read(word, place))
        elif index + 1 < len(words):
            values += [
                parameter.read(x, place) for x in _between(values[-3:], parameter.read(words[index + 1], place), here)
            ]
        else:
            raise InputError(f"{here}: give the last value after the dots")
    if not 2 <= len(values) <= MAX_VALUES or len(words) > MAX_VALUES:
        raise InputError(f"{here}: a sweep needs from 2 to {MAX_VALUES} values, such as 0.1, 0.5, 1")
    if len(set(values)) < len(values):
        raise InputError(f"{here}: a value is given twice")
    return tuple(values if any(isinstance(each, str) for each in values) else sorted(values))


def _words(text: str) -> list[str]:
    """Where spaces or semicolons part the values, a comma within one is its decimal sign."""
    words = [word.strip(",") for word in re.split(r"[\s;]+", text.strip(" []"))]
    split = [word.split(",") if len(words) == 1 or "." in word or word.count(",") > 1 else [word] for word in words]
    return [word for each in split for word in each if word]


def _between(before: list[Value], last: Value, place: str) -> list[float]:
    """By equal steps, or by equal factors if three values show that."""
    numbers = [each for each in (*before, last) if not isinstance(each, str) and math.isfinite(each)]
    if len(numbers) == len(before) + 1 >= 3 and numbers[-3] != numbers[-2]:
        *start, previous, latest, end = numbers
        step, factor = latest - previous, latest / previous if previous else 0
        uneven = bool(start) and not math.isclose(previous - start[0], step)
        by_factor = uneven and factor > 0 and math.isclose(start[0] * factor, previous) and end / latest > 0
        count = math.log(end / latest, factor) if by_factor else (end - latest) / step
        if count > MAX_VALUES:
            raise InputError(f"{place}: that is more than {MAX_VALUES} values")
        if count > 0.5 and math.isclose(count, round(count)) and (by_factor or not uneven):
            steps = range(1, round(count))
            return [latest * factor**k if by_factor else float(f"{latest + step * k:.12g}") for k in steps]
    raise InputError(f"{place}: the values before the dots must lead to the one after them, as in 0.1, 0.2, ..., 1")
