"""What the command line says after a run."""

from statistics import mean

from lockedlab.grading.feedback import number
from lockedlab.grading.pipeline import Outcome
from lockedlab.grading.uploads import printable

MOST_CHANGES_LISTED = 20


def summary(outcome: Outcome) -> str:
    """The totals, then who needs the instructor, then whose marks changed."""
    records, marks = outcome.records, outcome.after.values()
    head = f"{outcome.assignment}: {len(marks)} of {len(records)} graded in {outcome.seconds:.0f} s"
    head += f" ({outcome.unchanged} unchanged)." if outcome.unchanged else "."
    if marks:
        average, maximum = mean(each.score for each in marks), max(each.maximum for each in marks)
        head += f" Mean {number(round(average, 1))} of {number(maximum)}."
    repaired = sum(bool(record.repairs) for record in records)
    needy = [record for record in records if record.attention]
    parts = [f"{_count(repaired, 'notebook was', 'notebooks were')} repaired"] if repaired else []
    parts += [f"{_count(len(needy), 'needs', 'need')} you"] if needy else []
    lines = [", and ".join(parts) + (":" if needy else ".")] if parts else []
    lines += _table([(record.student, why) for record in needy for why in record.attention])
    if waiting := sum(bool(each.unmarked) for each in marks):
        lines.append(
            f"{_count(waiting, 'has', 'have')} work to mark by hand, in `lockedlab review`."
        )
    return "\n".join([head, *(f"  {line}" for line in [*lines, *_changes(outcome)])])


def _changes(outcome: Outcome) -> list[str]:
    rows = [
        (student, f"{number(old.score)} -> {number(new.score)}")
        for student, old in outcome.before.items()
        if (new := outcome.after.get(student)) and number(new.score) != number(old.score)
    ]
    if not rows:
        return []
    more = len(rows) - MOST_CHANGES_LISTED
    lines = [f"{_count(len(rows), 'mark', 'marks')} changed:", *_table(rows[:MOST_CHANGES_LISTED])]
    return lines + ([f"and {more} more"] if more > 0 else [])


def _table(rows: list[tuple[str, str]]) -> list[str]:
    width = max((len(student) for student, _ in rows), default=0)
    return [f"{student:<{width}}  {printable(text)}" for student, text in rows]


def _count(how_many: int, one: str, many: str) -> str:
    return f"{how_many} {one if how_many == 1 else many}"
