"""This very graphbandits as a wheel, and the exact versions of all that it needs."""

import tempfile
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from wheel.wheelfile import WheelFile

from graphbandits.common.digests import BUNDLE, PACKAGE

# Only what a rerun needs, since a checkout's folders may hold its owner's files too.
_IN_PACKAGE = (
    "**/*.py",
    "py.typed",
    "reporting/templates/*",
    "papers/*/experiments.yaml",
    "papers/*/published/*.csv",
)
_IN_BUNDLE = (
    *("Snakefile", "workflow/rules/*.smk", "workflow/report/*.rst"),
    *("profiles/default/config.yaml", "profiles/default/report.css"),
    *("config/config.yaml", "config/starter.yaml"),
)
_WHEEL = "Wheel-Version: 1.0\nGenerator: graphbandits\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_files() -> dict[str, bytes]:
    """The installed files of graphbandits, by their names in a wheel. No checkout is needed."""
    files = {}
    for folder, patterns, place in [(PACKAGE, _IN_PACKAGE, ""), (BUNDLE, _IN_BUNDLE, "bundle/")]:
        for file in (file for pattern in patterns for file in sorted(folder.glob(pattern))):
            name = file.relative_to(folder).as_posix()
            if not name.startswith("bundle/") and "/." not in f"/{name}":
                files[f"graphbandits/{place}{name}"] = file.read_bytes()
    plugin = PACKAGE.parent / "snakemake_logger_plugin_graphbandits" / "__init__.py"
    return files | {plugin.relative_to(PACKAGE.parent).as_posix(): plugin.read_bytes()}


def as_wheel(files: Mapping[str, bytes]) -> tuple[str, bytes]:
    """The name and the contents of the wheel that holds `own_files`."""
    installed = metadata.distribution("graphbandits")
    stem = f"graphbandits-{installed.version}"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{stem}-py3-none-any.whl"
        with WheelFile(path, "w") as wheel:
            for name, content in files.items():
                wheel.writestr(name, content)
            for name in ("METADATA", "entry_points.txt"):
                wheel.writestr(f"{stem}.dist-info/{name}", installed.read_text(name) or "")
            wheel.writestr(f"{stem}.dist-info/WHEEL", _WHEEL)
        return path.name, path.read_bytes()


def pinned_requirements(modules: Iterable[str]) -> list[str]:
    """Of graphbandits, of the libraries that hold these modules, and of all that those need."""
    tops = {module.partition(".")[0] for module in modules}
    owners = metadata.packages_distributions() if tops else {}
    waiting = [
        Requirement(name)
        for name in ["graphbandits", *(n for t in tops for n in owners.get(t, []))]
    ]
    seen, pins = set(), {}
    while waiting:
        needed = waiting.pop()
        name, extras = canonicalize_name(needed.name), ("", *sorted(needed.extras))
        if (name, extras) not in seen:
            seen.add((name, extras))
            pins[name] = metadata.version(name).partition("+")[0]
            for each in map(Requirement, metadata.requires(name) or []):
                if not each.marker or any(each.marker.evaluate({"extra": e}) for e in extras):
                    waiting.append(each)
    return [
        f"{name}=={version}" for name, version in sorted(pins.items()) if name != "graphbandits"
    ]
