"""The latest update in symbols and in numbers. The numbers are those that the rule read and wrote."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

from pgrl_core.engine.memory import FOREVER
from pgrl_core.numerals import MINUS, count_of, is_rounded, show_number
from pgrl_core.timeline.moment import Moment, ValueUpdate

DIGITS = 5
_SMALL_DIGITS = {"_": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"), "^": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")}
_SCRIPT = re.compile(r"([_^])\{([^}]*)\}")


class Role(Enum):
    UPDATED = "the updated pair"
    REWARD = "the rewards in the window"
    BOOTSTRAP = "the bootstrap pair"
    PENDING = "waiting for its update"


class Span(NamedTuple):
    text: str
    script: Literal["", "_", "^"] = ""


Text = tuple[Span, ...]


class Target(NamedTuple):
    """What a term, cell or shape stands for. Pointing at one lights up the others."""

    state: int | None = None
    pair: int | None = None
    step: int | None = None  # of the episode in view: the action A_step and its reward


@dataclass(frozen=True)
class Term:
    """A piece of the formula, and the same piece in numbers."""

    symbols: Text
    numbers: Text
    role: Role | None = None
    target: Target | None = None


@dataclass(frozen=True)
class Arithmetic:
    terms: tuple[Term, ...]
    result: tuple[Term, ...] = ()  # in numbers only
    remarks: tuple[Text, ...] = ()

    @property
    def formula(self) -> str:
        return " ".join(flatten(term.symbols) for term in self.terms)

    @property
    def worked(self) -> str:
        return " ".join(flatten(term.numbers) for term in (*self.terms, *self.result))


def maths(markup: str) -> Text:
    """From "R_{t+1}" and "γ^{2}". Users' names never go through here."""
    parts = _SCRIPT.split(markup)
    spans = [Span(parts[0])]
    for script, raised, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        spans += [Span(raised, "_" if script == "_" else "^"), Span(after)]
    return tuple(span for span in spans if span.text)


def plain(text: str) -> Text:
    return (Span(text),)


def flatten(text: Text) -> str:
    return "".join(script + words for words, script in text)


def written_out(text: Text) -> str:
    """For a terminal: digits are raised and lowered, and anything else keeps its ^ or _."""
    return "".join(
        words.translate(_SMALL_DIGITS[script])
        if script and words.isdecimal()
        else f"{script}{{{words}}}"
        if script and len(words) > 1
        else script + words
        for words, script in text
    )


def value_arithmetic(moment: Moment, most_rewards: int = 6) -> Arithmetic:
    """The update just made; else the next one due, with ? for what is not known yet."""
    update = moment.value_update
    if update is None and moment.episode_done:
        return Arithmetic((), remarks=(plain("Every update of this episode has been made."),))
    tau = update.tau if update else max(0, moment.t - 1 - moment.updated) if moment.backwards else moment.updated
    pair = int(moment.tape.pairs[tau]) if tau < moment.chosen else None
    cell = None if pair is None else Target(int(moment.tape.states[tau]), pair, tau)
    role = Role.UPDATED if update else Role.PENDING
    q = maths(f"Q(S_{{{tau}}}, A_{{{tau}}})")
    name = plain("?" if pair is None else f"Q({moment.problem.pair_name(pair)})")
    old = update.old if update else None if pair is None else float(moment.table[pair])
    alpha = update.step_size if update else moment.settings.alpha
    terms = (
        Term(q, name, role, cell),
        _sign("←"),
        Term(q, plain(_number(old)), target=cell),
        _sign("+"),
        Term(maths("α"), plain(_number(alpha))),
        _sign("× ["),
        *_target_terms(moment, tau, most_rewards),
        _sign(MINUS),
        Term(q, plain(_operand(old)), target=cell),
        _sign("]"),
    )
    if update is None:
        return Arithmetic(terms, remarks=(_waiting(moment),))
    shown = (update.old, alpha, update.target, update.new)
    equals = "≈" if any(is_rounded(number, DIGITS) for number in shown) else "="
    middle = f"{_number(update.old)} + {_number(alpha)} × [{_number(update.target)} {MINUS} {_operand(update.old)}]"
    result = (Term((), plain(f"{equals} {middle} {equals}")), Term((), plain(_number(update.new)), Role.UPDATED, cell))
    return Arithmetic(terms, result, tuple(_remarks(moment, update)))


def _target_terms(moment: Moment, tau: int, most_rewards: int) -> list[Term]:
    update, gamma = moment.value_update, moment.settings.gamma
    endless = update is None and moment.n == FOREVER and moment.end is None
    last = update.last if update else max(moment.t, 1) + 1 if endless else min(tau + moment.n, moment.end or FOREVER)
    bootstraps = update.bootstrap is not None if update else last != moment.end or moment.ending == "cut off"
    ends = range(tau + 1, last + 1)
    shown: list[int | None] = [*ends] if len(ends) <= most_rewards else [*ends[: most_rewards - 2], None, last]
    terms = []
    for t in [*shown, None] if endless else shown:
        if t is None:
            terms.append(_sign("…"))
        else:
            known = t <= moment.t
            reward = float(moment.tape.rewards[t]) if known else None
            symbols, numbers = _discounted(gamma, t - tau - 1, f"R_{{{t}}}", reward)
            terms.append(Term(symbols, numbers, Role.REWARD if update else None, Target(step=t - 1) if known else None))
    bootstrap = moment.algorithm.bootstrap
    if bootstrap and not endless and bootstraps:
        value = update.bootstrap if update else None
        symbols, numbers = _discounted(gamma, last - tau, bootstrap.formula.replace("@", str(last)), value)
        pairs = list(moment.bootstrap_weights)
        target = Target(int(moment.tape.states[last]), pairs[0] if len(pairs) == 1 else None) if update else None
        terms.append(Term(symbols, numbers, Role.BOOTSTRAP if update else None, target))
    return [each for term in terms for each in (_sign("+"), term)][1:]


def _discounted(gamma: float, power: int, symbol: str, value: float | None) -> tuple[Text, Text]:
    if power == 0:
        return maths(symbol), plain(_number(value))
    exponent = f"^{{{power}}}" if power > 1 else ""
    return maths(f"γ{exponent} {symbol}"), maths(f"{_number(gamma)}{exponent} × {_operand(value)}")


def _waiting(moment: Moment) -> Text:
    left = moment.updated + moment.n - moment.t
    if moment.end is not None or left <= 0:
        return plain("This update is due.")
    if moment.n == FOREVER:
        return plain("No update yet: with n = ∞ every update waits for the end of the episode.")
    return plain(f"This update needs {count_of(left, 'more step' if moment.begun else 'step')}.")


def _remarks(moment: Moment, update: ValueUpdate) -> list[Text]:
    error = update.target - update.old
    remarks = [plain(f"Target {_number(update.target)}, TD error {show_number(error, DIGITS, signed=True)}.")]
    if update.bootstrap is None:
        why = {"terminal": "is terminal", "horizon": "is at the horizon"}.get(moment.ending, "is the last state")
        remarks.append(maths(f"S_{{{update.last}}} {why}, so there is no Q term."))
    elif update.last == moment.end:
        remarks.append(maths(f"The episode was cut off, so it bootstraps from S_{{{update.last}}}."))
    bootstrap = moment.algorithm.bootstrap
    if bootstrap and update.bootstrap is not None and not moment.algorithm.looks_ahead:
        q = moment.table_before
        if bootstrap.off_policy:
            pairs = moment.problem.pairs_of(int(moment.tape.states[update.last]))
            parts = f"max({', '.join(_number(q[pair]) for pair in pairs[:8])}{', …' * (len(pairs) > 8)})"
        else:
            products = [f"{_number(p)} × {_operand(q[pair])}" for pair, p in moment.bootstrap_weights.items()]
            parts = " + ".join(products[:8]) + " + …" * (len(products) > 8)
        equals = "≈" if is_rounded(update.bootstrap, DIGITS) else "="
        formula = bootstrap.formula.replace("@", str(update.last))
        remarks.append(maths(f"{formula} = {parts} {equals} {_number(update.bootstrap)}"))
    return remarks + [plain(moment.remark)] * bool(moment.remark)


def _sign(text: str) -> Term:
    return Term(plain(text), plain(text))


def _number(value: float | None) -> str:
    return "?" if value is None else show_number(value, DIGITS)


def _operand(value: float | None) -> str:
    return f"({_number(value)})" if value is not None and value < 0 else _number(value)
