"""What the checker says, as data and in words."""

import html
import textwrap
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pgrl_core.checker.acting import Acting
from pgrl_core.checker.claims import METHODS
from pgrl_core.checker.faults import FAULTS, OF_ACTING
from pgrl_core.checker.first_wrong import FirstWrong
from pgrl_core.checker.matches import Match, in_words
from pgrl_core.checker.notes import NOTES, OTHER_METHODS
from pgrl_core.checker.verdict import Finding
from pgrl_core.notation.terms import Text, maths, written_out
from pgrl_core.numerals import count_of, show_number

_BARS = "▁▂▃▄▅▆▇█"
_WIDTH = 100
Paragraph = tuple[str, list[str]]  # a sentence, and the lines set out under it


@dataclass(frozen=True, repr=False)
class Report:
    verdict: str
    first_wrong: dict[str, Any] | None = None
    faults: list[str] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    untested: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    steps: int = 0
    episodes: int = 0
    finding: Finding | None = None  # of the run that the verdict is about
    acting: Acting | None = None

    def as_dict(self) -> dict[str, object]:
        keys = ("verdict", "first_wrong", "faults", "matches", "untested", "notes", "warnings", "steps", "episodes")
        shares = self.acting and {"steps": self.acting.steps.tolist(), "share": self.acting.shares.tolist()}
        return {key: getattr(self, key) for key in keys} | {"non_greedy": shares}

    def __str__(self) -> str:
        return "\n\n".join(
            "\n".join([textwrap.fill(sentence, _WIDTH), *(f"    {line}" for line in lines)])
            for sentence, lines in self.paragraphs()
        )

    __repr__ = __str__

    def _repr_html_(self) -> str:
        ink = {"correct": "#009e73", "wrong": "#d55e00"}.get(self.verdict, "#888")
        body = "".join(
            f"<p>{'<b>' * (index == 0)}{html.escape(sentence)}{'</b>' * (index == 0)}</p>"
            + f"<pre>{html.escape(chr(10).join(lines))}</pre>" * bool(lines)
            for index, (sentence, lines) in enumerate(self.paragraphs())
        )
        style = f"border-left: 4px solid {ink}; padding-left: 12px"
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'

    @property
    def headline(self) -> str:
        size = f"{count_of(self.steps, 'step')} in {count_of(self.episodes, 'episode')}"
        if self.verdict == "correct":
            whole = self.finding is not None and self.finding.playback.seen.tolerance >= 0.5
            return f"Correct: {size}, and every number is right{', to the nearest whole number' * whole}."
        if self.verdict == "undetermined" and OTHER_METHODS.keys() & self.notes:
            return "Undetermined: this looks like a method that the checker cannot judge."
        if self.verdict == "undetermined":
            return f"Undetermined: {size} show no update that can be judged."
        if self.faults:
            return f"Wrong: {', '.join(self.faults)}."
        return (
            "Wrong: the program is sound, but not what was claimed."
            if self.matches
            else "Wrong, and no known fault explains it."
        )

    def paragraphs(self) -> list[Paragraph]:
        finding, found = self.finding, [(self.headline, list[str]())]
        if self.verdict == "wrong" and finding and not (self.faults or self.matches):
            found.append((f"It fits none of the methods that are checked: {', '.join(METHODS.values())}.", []))
        for match in self.matches:
            lead = "This is" if match is self.matches[0] else "It also fits"
            found.append(
                (
                    f"{'The numbers fit' if self.verdict == 'wrong' and self.first_wrong else lead} {in_words(match)}.",
                    [],
                )
            )
        if finding and finding.intended and not self.matches:
            found.append((f"Apart from that, it is {in_words(finding.intended[0])}.", []))
        if finding and finding.first_wrong:
            found.append(_wrong_update(finding.first_wrong))
        if finding and finding.alternatives:
            found.append(("The evidence does not separate these faults; not all of them need be there.", []))
        for name in self.faults:
            fault = FAULTS[name]
            lines = finding.reference_pseudocode if finding else ()
            line = [f"line: {written_out(maths(each.markup))}" for each in lines if each.key == fault.line][:1]
            found.append((f"{name}: the program {fault.what}.", [*line, f"fix:  {fault.fix}"]))
        if self.acting and len(self.acting.shares) > 1:
            found.append(_shares(self.acting, OF_ACTING.name in self.faults))
        found += [(f"Note ({name}): {NOTES[name]}", []) for name in self.notes]
        found += [(f"Warning: {warning}", []) for warning in self.warnings]
        if self.untested and self.verdict != "undetermined":
            reasons = [
                f"{name}: {reason.removeprefix('It would show with ').rstrip('.')}"
                for name, reason in self.untested.items()
            ]
            found.append(("This evidence could not have shown the following. Each would need:", reasons))
        return found


def _wrong_update(wrong: FirstWrong) -> Paragraph:
    moment = wrong.moment
    digits = next((d for d in range(6, 17) if show_number(wrong.expected, d) != show_number(wrong.found, d)), 6)
    expected, found = (show_number(x, digits) if x == x else "NaN" for x in (wrong.expected, wrong.found))
    name, lines = moment.cell_name(wrong.cell), []
    if wrong.stray:
        lines.append(f"No update of {name} was due.")
    elif moment.value_update:
        arithmetic = moment.arithmetic()
        lines += [
            _joined([term.symbols for term in arithmetic.terms]),
            _joined(
                [term.numbers for term in (*arithmetic.terms, *arithmetic.result[-1:])],
                arithmetic.result[0].numbers[0].text[0],
            ),
        ]
    elif moment.update:
        old, update = moment.table_before[wrong.cell], moment.update
        slope = (moment.table[wrong.cell] - old) / update.step_size if update.step_size else 0.0
        lines.append(f"{name} ← {show_number(old, 6)} + {show_number(update.step_size, 6)} × ({show_number(slope, 6)})")
    unchanged = wrong.found == moment.table_before[wrong.cell]
    lines += [f"right: {expected}", f"yours: {found}" + " (unchanged)" * bool(unchanged)]
    return f"The first wrong update is of {name}, in episode {wrong.episode:,} at t = {wrong.t:,}:", lines


def _joined(texts: list[Text], equals: str = "") -> str:
    words = [written_out(text) for text in texts]
    return " ".join([*words[:-1], *[equals] * bool(equals), words[-1]]).replace("[ ", "[").replace(" ]", "]")


def _shares(acting: Acting, at_fault: bool) -> Paragraph:
    top = max(float(acting.shares.max()), 1e-9)
    bars = "".join(_BARS[level] for level in np.rint(acting.shares / top * (len(_BARS) - 1)).astype(int))
    expected = f", where the stated ε gives {acting.expected_share:.1%}" * at_fault
    return f"Of the actions, {acting.share:.1%} were not greedy{expected}. Over time:", [
        f"{bars}  (the tallest is {acting.shares.max():.0%})"
    ]
