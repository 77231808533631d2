"""The one line of progress that a run shows on a terminal."""

from collections.abc import Mapping, Sequence

from graphbandits.common.progress import progress_bar

_LAYOUT = "{percentage:3.0f}% |{bar:16}| {elapsed} gone, about {remaining} left  {desc}"


class Progress:
    """Jobs are known by their numbers, and the simulations' estimates by their outputs."""

    def __init__(self, jobs: int, estimates: Mapping[str, float]) -> None:
        # The estimates are for a scheduler, so they are generous, and leave out starting up.
        self._seconds = {output: seconds / 10 for output, seconds in estimates.items()}
        self._running: dict[int, tuple[str, float]] = {}
        total = jobs + sum(self._seconds.values())
        self._bar = progress_bar(total=total, bar_format=_LAYOUT, smoothing=0, leave=False)

    def start(self, job: int, outputs: Sequence[str], words: str) -> None:
        self._running[job] = words, 1 + sum(self._seconds.get(str(file), 0) for file in outputs)
        self._bar.set_description_str(words)

    def finish(self, job: int) -> None:
        _, seconds = self._running.pop(job, ("", 0))
        self._bar.n = min(self._bar.n + seconds, self._bar.total)
        words, _ = next(reversed(self._running.values()), ("", 0))
        self._bar.set_description_str(words)

    def make_room(self) -> None:
        """Clear the line for a message. It comes back with the next job."""
        self._bar.clear()

    def close(self) -> None:
        self._bar.close()
