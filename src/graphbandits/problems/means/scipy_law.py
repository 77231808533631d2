"""Any continuous law of `scipy.stats`."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.values import display_name, mapping, number
from graphbandits.errors import UserError, suggest
from graphbandits.problems.means import Law


class SciPyLaw(Law):
    kind = key = "scipy"
    libraries = ("scipy",)

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> "SciPyLaw":
        from scipy import stats

        options = mapping(entry, ["scipy", "name", "rewards"], others=True)
        name = display_name(options.pop("name", options["scipy"]))
        source = str(options.pop("scipy")).lower()
        laws = {k: law for k, law in vars(stats).items() if isinstance(law, stats.rv_continuous)}
        if source not in laws:
            raise UserError(
                f"scipy.stats has no continuous law '{source}'. {suggest(source, laws)}"
            )
        shapes = laws[source].shapes.split(", ") if laws[source].shapes else []
        parsed = cls(name, {key: number(value) for key, value in options.items()}, source)
        known = set(shapes) <= options.keys() <= {*shapes, "loc", "scale"}
        if not known or np.isnan(parsed.span).any():
            raise UserError(
                f"{parsed.parameters} are not valid parameters of scipy.stats.{source}. "
                f"It takes: {', '.join([*shapes, 'loc (optional)', 'scale (optional)'])}."
            )
        return parsed

    @cached_property
    def law(self) -> Any:
        from scipy import stats

        return getattr(stats, self.source)(**self.parameters)
