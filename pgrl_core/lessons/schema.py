"""The keys of a lesson file and their types."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from pgrl_core.errors import suggest
from pgrl_core.files.problem_schema import FirstFormat, Name, Number, Section, Whole
from pgrl_core.files.run_file import InterventionEntry, Options
from pgrl_core.lessons.moves import ASK, REVEAL, SHOW_LINE, read_move
from pgrl_core.lessons.template import require_sound
from pgrl_core.settings.catalogue import PARAMETERS
from pgrl_core.settings.parameter import normal_name

MAX_SCENES, MAX_CUES, MAX_VIEWS = 200, 500, 3
UPDATE, UPDATE_IN_SYMBOLS = "update", "update in symbols"  # answers whose slips the checker's faults explain


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _template(most: int) -> Any:
    return Field(max_length=most), AfterValidator(require_sound)


def _known_settings(options: Options) -> Options:
    folded = {normal_name(key).replace("-", "_"): value for key, value in options.items()}
    for key in folded:
        if key not in (known := ("algorithm", *PARAMETERS)):
            raise ValueError(f'there is no setting "{key[:60]}". {suggest(key, known)}')
    if len(folded) < len(options):
        raise ValueError("a setting is given twice")
    return folded


Chosen = Annotated[Options, AfterValidator(_known_settings)]
Short = Annotated[str, *_template(200)]
Caption = Annotated[str, *_template(500)]
Notes = Annotated[str, *_template(4_000)]
Phrase = Annotated[str, AfterValidator(lambda typed: read_move(typed).phrase)]


class Choice(Section):
    text: Short
    right: bool = False
    why: Caption = ""


class Slip(Section):
    answer: Short
    why: Caption


class Cue(Section):
    """One click."""

    set: Chosen = {}
    do: Annotated[tuple[Phrase, ...], BeforeValidator(_listed), Field(max_length=20)] = ()
    caption: Caption | None = None
    notes: Notes | None = None
    claims: Annotated[tuple[Short, ...], BeforeValidator(_listed), Field(max_length=50)] = ()

    views: Annotated[tuple[Name, ...], BeforeValidator(_listed), Field(min_length=1, max_length=MAX_VIEWS)] | None = (
        None
    )
    select: Annotated[str, BeforeValidator(str)] | None = None
    table: Name | None = None
    estimators: Annotated[tuple[Name, ...], Field(max_length=8)] | None = None
    b: Number | None = None
    dependence: Annotated[Number, Field(ge=0, le=2)] | None = None
    terms: Annotated[Whole, Field(ge=0, le=1_000)] | None = None

    formula: Annotated[str, Field(max_length=400)] | None = None
    value: Short = ""

    answer: Short | None = None
    slips: Annotated[tuple[Slip, ...], Field(max_length=20)] = ()
    choices: Annotated[tuple[Choice, ...], Field(max_length=6)] = ()

    @model_validator(mode="after")
    def _keys_suit_the_moves(self) -> "Cue":
        if (SHOW_LINE in self.do) != (self.formula is not None) or (self.value and self.formula is None):
            raise ValueError(f'do = "{SHOW_LINE}" and a formula go together, and a value needs both')
        if (ASK in self.do) != bool(self.answer or self.choices) or (self.answer and self.choices):
            raise ValueError(f'do = "{ASK}" goes with either an answer or choices')
        if ASK in self.do and not self.caption:
            raise ValueError("caption: is missing, and it is the question")
        if self.choices and sum(choice.right for choice in self.choices) != 1:
            raise ValueError("choices: exactly one must have right = true")
        if self.slips and not self.answer:
            raise ValueError("slips: need an answer")
        if self.answer not in (None, UPDATE, UPDATE_IN_SYMBOLS) and "{" not in self.answer:
            raise ValueError(f'answer: must be "{UPDATE}", "{UPDATE_IN_SYMBOLS}", or a fact in braces, such as "{{J}}"')
        return self


class Scene(Cue):
    """A run, and the cue that it opens with."""

    title: Annotated[str, Field(max_length=120)] = ""
    problem: Any = None  # a name, a path or a table
    changes: dict[str, Any] = {}
    preset: Name | None = None
    variant: Name | None = None
    settings: Chosen = {}
    seed: Number | None = None
    q: Any = None  # a table, or its text
    theta: Any = None
    steps: str | None = None
    recording: str | None = None
    fault: Name | None = None
    fault_acts: bool = False
    interventions: tuple[InterventionEntry, ...] = ()
    cues: Annotated[tuple[Cue, ...], Field(max_length=MAX_CUES)] = ()

    @property
    def all_cues(self) -> tuple[Cue, ...]:
        return (self, *self.cues)

    @model_validator(mode="after")
    def _no_key_is_idle(self) -> "Scene":
        if self.variant is not None and (self.preset is None or self.problem is not None):
            raise ValueError("variant: needs a preset, and no problem")
        if self.fault_acts and self.fault is None:
            raise ValueError("fault_acts: needs a fault")
        beside = [key for key in ("problem", "steps", "q", "theta", "fault") if getattr(self, key) is not None]
        if self.recording is not None and (beside or self.changes):
            raise ValueError(f"{(*beside, 'changes')[0]}: cannot be given beside a recording")
        return self

    @model_validator(mode="after")
    def _questions_are_revealed(self) -> "Scene":
        asking = False
        for number, cue in enumerate(self.all_cues):
            if REVEAL in cue.do and not asking:
                raise ValueError(f"cue {number}: there is no question to reveal the answer to")
            if asking and REVEAL not in cue.do:
                raise ValueError(f'cue {number}: the cue after a question must have do = "{REVEAL}"')
            if REVEAL in cue.do and ASK in cue.do:
                raise ValueError(f"cue {number}: reveal one answer before you ask the next question")
            asking = ASK in cue.do
        if asking:
            raise ValueError(f'the last cue is a question. Add one with do = "{REVEAL}"')
        return self


class LessonFile(Section):
    format: FirstFormat = 1
    title: Annotated[str, Field(max_length=120)] = ""
    summary: Annotated[str, Field(max_length=500)] = ""
    scenes: Annotated[tuple[Any, ...], Field(min_length=1, max_length=MAX_SCENES)]  # each is read on its own
