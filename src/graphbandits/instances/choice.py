"""An algorithm, a distribution or a graph, as a config chose it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True)
class Choice:
    name: str  # as shown to the user
    kind: str  # what to build: a built-in name, "listed", "scipy", "networkx" or "file"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    source: str = ""  # the SciPy law, the NetworkX generator or the algorithm's file
    data: NDArray[Any] | None = field(default=None, compare=False)  # listed means or edges

    @property
    def label(self) -> str:
        """Like `ucb-n(delta=0.01)`. Different parameters never give the same label."""
        parameters = ", ".join(f"{name}={value}" for name, value in sorted(self.parameters.items()))
        return f"{self.name}({parameters})" if parameters else self.name
