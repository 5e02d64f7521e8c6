"""Which views each layout shows: rows of views, with their shares of the height and the width."""

from typing import NamedTuple


class Row(NamedTuple):
    views: dict[str, float]
    height: float
    height_for_policy: float | None = None  # under a policy-gradient method, whose update is a table


class Layout(NamedTuple):
    purpose: str
    rows: tuple[Row, ...]
    debugs: bool = False  # whether it comes with the side panel's page for debugging


LAYOUTS = {
    "Overview": Layout(
        "Every view at once",
        (
            Row({"World": 42, "Table": 36, "Policy now": 22}, 42, 35),
            Row({"Episode": 1}, 11.5),
            Row({"Update": 1}, 16, 24),
            Row({"Policy over time": 23, "Return": 27, "Error": 23, "Variance": 27}, 30.5, 29.5),
        ),
    ),
    "Step": Layout(
        "One update at a time",
        (Row({"World": 54, "Table": 46}, 59, 48), Row({"Episode": 1}, 17), Row({"Update": 1}, 24, 35)),
    ),
    "Learning": Layout(
        "The learning curves, large", (Row({"World": 54, "Table": 46}, 52), Row({"Return": 54, "Error": 46}, 48))
    ),
    "Gradient": Layout(
        "The policy and the variance, large",
        (Row({"World": 36, "Policy now": 28, "Policy over time": 36}, 44), Row({"Variance": 60, "Return": 40}, 56)),
    ),
    "Debug": Layout(
        "Line by line, with breakpoints",
        (
            Row({"Pseudocode": 34, "World": 33, "Table": 33}, 54, 44),
            Row({"Episode": 1}, 17),
            Row({"Update": 56, "Why this value": 44}, 29, 39),
        ),
        debugs=True,
    ),
    "Compare": Layout(
        "Beside a faulty learner, or your own",
        (
            Row({"Table": 35, "Other table": 35, "Diagnosis": 30}, 54, 44),
            Row({"Episode": 1}, 17),
            Row({"Update": 66, "Both learners": 34}, 29, 39),
        ),
        debugs=True,
    ),
}
