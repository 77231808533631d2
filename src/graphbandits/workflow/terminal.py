"""What a run shows: one line of progress while it lasts, and a table at the end."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from graphbandits.common.progress import progress_bar
from graphbandits.common.text import plain, with_interval
from graphbandits.results.captions import captions, joined, varying
from graphbandits.results.manifest import Manifest

_MOST_ROWS = 24
_LOG_LINES, _LOG_BYTES = 40, 4000
_LAYOUT = "{percentage:3.0f}% |{bar:16}| {elapsed} gone, about {remaining} left  {desc}"


class Progress:
    """Jobs are known by their numbers."""

    def __init__(self, estimates: Mapping[int, float]) -> None:
        # The estimates are for a scheduler, so they are generous, and leave out starting up.
        self._seconds = {job: 1 + seconds / 10 for job, seconds in estimates.items()}
        self._running: dict[int, str] = {}
        total = sum(self._seconds.values())
        self._bar = progress_bar(total=total, bar_format=_LAYOUT, smoothing=0, leave=False)

    def start(self, job: int, words: str) -> None:
        self._running[job] = words
        self._bar.set_description_str(words)

    def finish(self, job: int) -> None:
        self._running.pop(job, None)
        self._bar.n = min(self._bar.n + self._seconds.get(job, 0), self._bar.total)
        self._bar.set_description_str(next(reversed(self._running.values()), ""))

    def make_room(self) -> None:
        """For a message. The line comes back with the next job."""
        self._bar.clear()

    def close(self) -> None:
        self._bar.close()


def end_of_log(log: Path) -> str:
    """Its last lines, which hold a failed job's error. It is "" if there is no log."""
    if not log.is_file():
        return ""
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - _LOG_BYTES, 0))
        lines = file.read().decode(errors="replace").strip().splitlines()
    return "".join(f"\n{line}" for line in lines[-_LOG_LINES:])


def final_tables(manifests: Sequence[Manifest]) -> list[str]:
    """Each experiment's final regret, unless that would fill the screen."""
    if sum(len(manifest.cells) + 2 for manifest in manifests) > _MOST_ROWS:
        return []
    return list(map(_table, manifests))


def _table(manifest: Manifest) -> str:
    from graphbandits.results.experiment import StoredResults

    labels = [captions(cell) for cell in manifest.cells]
    keys = ["algorithm", *varying(labels)]
    names = [plain(joined(label, keys)) for label in labels]
    lines = [f"\n{manifest.name}: final regret, with its 95% interval"]
    for name, row in zip(names, StoredResults(manifest.folder).table.itertuples(), strict=True):
        regret = with_interval(row.mean, max(row.ci_low, 0), row.ci_high)
        lines.append(f"  {name:{max(map(len, names))}}  {regret}")
    return "\n".join(lines) + "\n"
