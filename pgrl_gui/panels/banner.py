"""One line that says what just happened, what to press, or what went wrong."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

from pgrl_core.numerals import count_of, show_number
from pgrl_core.timeline.moment import Moment
from pgrl_gui.stage import Stage

FIRST_HINT = "Press → to take the first step, or Space to play. ← goes back."
_ENDINGS = {
    "terminal": "That ends the episode.",
    "horizon": "That is the horizon, so the episode ends.",
    "cut off": "The step limit cuts the episode off.",
}


class Banner(QLabel):
    def __init__(self, stage: Stage) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("banner")
        self.stage = stage
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def refresh(self, error: str) -> None:
        snapshot = self.stage.snapshot
        if warning := error or snapshot.moment.failure:
            self._say(warning, "warning")
        elif hint := snapshot.notice or FIRST_HINT * (not snapshot.moment.begun):
            self._say(hint, "hint")
        else:
            self._say("Learning. Space pauses." if self.stage.hurried else narrate(snapshot.moment), "story")

    def _say(self, text: str, kind: str) -> None:
        self.setText(text)
        if self.property("kind") != kind:
            self.setProperty("kind", kind)
            self.setWordWrap(kind == "warning")
            selectable = Qt.TextInteractionFlag.TextSelectableByMouse
            self.setTextInteractionFlags(selectable if kind == "warning" else Qt.TextInteractionFlag.NoTextInteraction)
            self.style().polish(self)


def narrate(moment: Moment) -> str:
    problem, tape, t = moment.problem, moment.tape, moment.t
    sentences = []
    if moment.acted:
        action = problem.action_name(int(tape.pairs[t - 1])) + " (exploring)" * bool(tape.explored[t - 1])
        before, after = problem.states[tape.states[t - 1]], problem.states[tape.states[t]]
        arrival = f"stayed in {after}" if before == after else f"reached {after}"
        sentences += [
            f"In {before} the agent chose {action}, got {show_number(tape.rewards[t], signed=True)} and {arrival}."
        ]
        sentences += [_ENDINGS.get(moment.ending, "")]
    else:
        sentences.append("The episode is over.")
    if update := moment.value_update:
        name, old, new = problem.pair_name(update.pair), show_number(update.old, 5), show_number(update.new, 5)
        sentences.append(
            f"Q({name}) stays at {old}." if update.new == update.old else f"Q({name}) goes from {old} to {new}."
        )
    elif moment.update:
        sentences.append(f"θ is updated from its {count_of(t, 'step')}.")
    if moment.end is not None and not moment.episode_done and not moment.algorithm.learns_policy:
        sentences.append(f"{count_of(len(moment.pending), 'update')} still pending.")
    return " ".join(filter(None, sentences))
