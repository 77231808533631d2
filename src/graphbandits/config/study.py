"""Reads config files into a study: everything that one run of the workflow is to make."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from graphbandits.common.grouping import grouped
from graphbandits.common.limits import check_size
from graphbandits.common.values import located, mapping, several, whole
from graphbandits.config.experiment import KEYS as EXPERIMENT_KEYS
from graphbandits.config.experiment import Experiment, parse_experiment
from graphbandits.config.figure_names import check_figure_names
from graphbandits.config.grid import Context
from graphbandits.config.papers import paper_configs, parse_papers_experiment
from graphbandits.config.yaml_files import as_yaml, merged, read_yaml
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.results.display import FigureOptions

KEYS = [
    "experiments",
    "papers",
    "results",
    "seed",
    "seeds_per_job",
    "layering",
    "figure",
    "archive",
]
_DEFAULTS = {"results": "results", "seed": Context.seed, "seeds_per_job": Context.seeds_per_job}
_RESERVED = ("runs", "logs")

Layer = tuple[Path, dict[str, Any]]  # the folder from which its paths start, and its keys


@dataclass(frozen=True)
class Study:
    results: Path
    experiments: list[Experiment]
    layering: dict[str, Any] | None  # the edges and pulls of a layering diagram
    root: Path  # the folder of its first config
    config: str  # the merged keys that bear on the results, as YAML
    archive_includes: list[Path]  # the files and folders that its archive is told to hold
    own_experiments: list[str]  # the names of those that are no paper's, and not the default ones

    @property
    def readings(self) -> list[str]:
        """What was read from the user's data files, each thing once."""
        return list(dict.fromkeys(line for e in self.experiments for line in e.readings))

    @cached_property
    def files(self) -> set[Path]:
        """The user's files of data and of code that the config names, and any such folders."""
        own = {part for cell in self.seeds_per_job for part in cell.own_code.values()}
        declared = {p.file.parent / name for p in own if p.file for name in p.declared}
        parts = {part.file for cell in self.seeds_per_job for part in cell.parts.values()}
        bounds = {bound.code.path for e in self.experiments for bound in e.bounds if bound.code}
        return {file.resolve() for file in parts | bounds | declared | self.published_files if file}

    @property
    def published_files(self) -> set[Path]:
        tables = (experiment.published for experiment in self.experiments)
        return {table.file for table in tables if table and table.file}

    @cached_property
    def seeds_per_job(self) -> dict[Cell, int]:
        """For each cell, taken once with the most seeds that any experiment gives it."""
        wanted = [(cell, e.seeds_per_job) for e in self.experiments for cell in e.cells]
        repeats = grouped(wanted, lambda pair: pair[0].digest)
        return dict(max(same, key=lambda pair: (pair[0].seeds, pair[1])) for same in repeats)


def read_study(
    files: Sequence[Path],
    overrides: Mapping[str, Any],
    default: Path,
    others: bool = False,
    changes: Layer | None = None,
) -> Study:
    """Merge the files in order, then the command line's `overrides`, then a Snakefile's `changes`.

    The config `default` goes first if none of them names experiments or papers. With `others`,
    keys that are nothing like ours are left to a user's own rules.
    """
    layers = [_layer(file, others) for file in files]
    if overrides:
        with located("--config"):
            layers.append((Path(), _our_keys(dict(overrides), others)))
    if changes:
        with located("the Snakefile's config"):
            layers.append((changes[0], _our_keys(changes[1], others)))
    starts_with_default = bool(files) and files[0].resolve() == default.resolve()
    if not any(names_experiments(layer) for _, layer in layers):
        layers.insert(0, _layer(default))
        starts_with_default = True
    papers = _papers(layers)
    root, (options, folders) = layers[0][0], _merge([*papers, *layers])
    originals = {
        name: (entry, folder)
        for folder, paper in papers
        for name, entry in paper["experiments"].items()
    }

    with located("seed"):
        seed = whole(options["seed"], least=0)
    with located("seeds_per_job"):
        seeds_per_job = whole(options["seeds_per_job"])
    with located("figure"):
        figure = FigureOptions()
        for folder, layer in layers:
            figure = figure.updated(layer.get("figure"), folder)
    experiments: dict[str, Experiment] = {}
    for key, entry in options["experiments"].items():
        with located(f"experiment {key}"):
            name = _folder_name(key)
            if twin := experiments.get(name.casefold()):
                raise UserError(
                    f"On some systems it would share a folder with '{twin.name}'. Rename it."
                )
            context = Context(folders[key], root, seed, seeds_per_job, figure)
            experiments[name.casefold()] = (
                parse_papers_experiment(name, entry, context, *originals[key])
                if key in originals
                else parse_experiment(name, entry, context)
            )
            check_size("jobs", sum(len(e.cells) for e in experiments.values()))
    with located("layering"):
        layering = _layering(options["layering"]) if options.get("layering") else None
    with located("archive"):
        includes = _archive_includes(layers)
    shown = {k: v for k, v in options.items() if k not in ("results", "papers", "archive")}
    results, config = results_folder(options["results"]), as_yaml(_to_show(shown))
    ours = {*originals, *(layers[0][1].get("experiments", ()) if starts_with_default else ())}
    own = [each.name for each in experiments.values() if each.name not in ours]
    study = Study(results, list(experiments.values()), layering, root, config, includes, own)
    _check_figures(study)
    check_size("jobs", sum(math.ceil(c.seeds / size) for c, size in study.seeds_per_job.items()))
    return study


def names_experiments(config: Mapping[str, Any]) -> bool:
    """Say whether a config names experiments or papers, so that the default one is not read."""
    return "experiments" in config or "papers" in config


def _layer(path: Path, others: bool = False) -> Layer:
    with located(path):
        return path.parent, _our_keys(read_yaml(path), others)


def _our_keys(content: Any, others: bool) -> dict[str, Any]:
    """A key that may be one of ours, misspelt or misplaced, is refused in any case."""
    if not (others and isinstance(content, dict)):
        return mapping(content, KEYS)
    is_ours = partial(get_close_matches, possibilities=[*KEYS, *EXPERIMENT_KEYS], cutoff=0.8)
    try:
        return mapping({k: v for k, v in content.items() if is_ours(str(k).lower())}, KEYS)
    except UserError as error:
        raise UserError(f"{error} If the key is for your own rules, rename it.") from None


def _papers(layers: list[Layer]) -> list[Layer]:
    """The configs of the papers that the last layer with a `papers` key names."""
    asked = next((layer["papers"] for _, layer in reversed(layers) if "papers" in layer), None)
    if not asked:
        return []
    with located("papers"):
        return list(map(_layer, paper_configs(asked)))


def _merge(layers: list[Layer]) -> tuple[dict[str, Any], dict[str, dict[str, Path]]]:
    """The merged keys, and for each key of each experiment the folder that its paths start from."""
    options: dict[str, Any] = _DEFAULTS
    folders: dict[str, dict[str, Path]] = {}
    for folder, layer in layers:
        if isinstance(layer.get("experiments"), dict):
            for name, entry in layer["experiments"].items():
                with located(f"experiment {name}"):
                    entry = layer["experiments"][name] = mapping(entry, EXPERIMENT_KEYS)
                replaced = [key for key, value in entry.items() if _replaces_paths(value)]
                folders[name] = dict.fromkeys(entry, folder) | folders.get(name, {})
                folders[name] |= dict.fromkeys(replaced, folder)
        options = merged(options, layer)
    if not isinstance(options.get("experiments"), dict) or not options["experiments"]:
        raise UserError("experiments: give each one a name, then its keys below it.")
    return options, folders


def _replaces_paths(value: Any) -> bool:
    """A mapping is merged with the earlier one, whose file stays unless it names another."""
    return not isinstance(value, dict) or any(str(k).lower() in ("file", "style") for k in value)


def _to_show(value: Any) -> Any:
    """Without `seeds_per_job`, which changes nothing, and without this machine's folders."""
    if isinstance(value, dict):
        return {k: _to_show(v) for k, v in value.items() if str(k).lower() != "seeds_per_job"}
    if isinstance(value, list):
        return list(map(_to_show, value))
    is_path = isinstance(value, str) and value.startswith(("/", "../")) and Path(value).suffix
    return f"…/{Path(value).name}" if is_path else value


def _check_figures(study: Study) -> None:
    """A name need only be somewhere in the study, since all experiments may share `figure:`."""
    cells = [cell for experiment in study.experiments for cell in experiment.cells]
    bounds = cache(lambda: [name for each in study.experiments for name in each.bound_names()])

    def any_bounds() -> list[str]:
        from graphbandits.papers import bounds_by_name

        own = [bound.name for each in study.experiments for bound in each.bounds]
        return [*own, *bounds_by_name()]

    for experiment in study.experiments:
        options = experiment.figure
        # A paper's experiment may name a bound on an algorithm that the config has taken out.
        known = bounds if experiment.name in study.own_experiments else any_bounds
        with located(f"experiment {experiment.name}: figure"):
            check_figure_names(options, cells, known)
            if experiment.published and not options.drawn(list(experiment.published.curves)):
                raise UserError("algorithms: none of these has published values. Add one that has.")
            if options.drawn(experiment.cells) and not options.measured(experiment.cells):
                raise UserError(
                    f"metric: none of its algorithms records '{options.metric}'. Give it "
                    "`metric: regret`."
                )
            if not options.drawn(experiment.cells):
                own = ", ".join(dict.fromkeys(cell.policy.name for cell in experiment.cells))
                raise UserError(
                    f"algorithms: it has none of these, but {own}. Give it its own list, or "
                    "`algorithms: null`."
                )


def _folder_name(key: Any) -> str:
    name = unicodedata.normalize("NFC", str(key))
    if not re.fullmatch(r"\w([\w -]{0,58}\w)?", name) or name.casefold() in _RESERVED:
        raise UserError(
            f"'{name}' cannot name a folder of results. Use up to 60 letters and digits, with "
            f"spaces, - or _ between them, and not {' or '.join(_RESERVED)}."
        )
    return name


def results_folder(value: Any) -> Path:
    if (
        not isinstance(value, str | int | Path)
        or not str(value).strip()
        or re.search("[{}]", str(value))
    ):
        raise UserError(f"results: {value!r} is not allowed. Name a folder, without {{ or }}.")
    folder = Path(str(value)).expanduser()
    # A program would take a path that starts with - for an option.
    return folder.absolute() if str(folder).startswith("-") else folder


def _archive_includes(layers: list[Layer]) -> list[Path]:
    """As with any list, that of the last config to give one counts."""
    paths = []
    for folder, layer in layers:
        if layer.get("archive") is not None:
            names = mapping(layer["archive"], ["include"]).get("include")
            paths = (
                [folder / Path(str(name)).expanduser() for name in several(names)] if names else []
            )
    return paths


def _layering(entry: Any) -> dict[str, Any]:
    options = mapping(entry, ["edges", "pulls"])
    edges, pulls = several(options.get("edges", [])), several(options.get("pulls", []))
    if not all(isinstance(edge, list) and len(edge) == 2 for edge in edges):
        raise UserError(f"edges: {edges} is not allowed. Give pairs, like [[a, b], [b, c]].")
    return {"edges": [[str(a), str(b)] for a, b in edges], "pulls": [str(arm) for arm in pulls]}
