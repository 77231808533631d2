"""This very graphbandits as a wheel, and the exact versions of all that it needs."""

import tempfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from wheel.wheelfile import WheelFile

from graphbandits.common.digests import BUNDLE, PACKAGE

_BUNDLED = ("Snakefile", "environment.yml", "workflow", "profiles", "config")
_WHEEL = "Wheel-Version: 1.0\nGenerator: graphbandits\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel() -> tuple[str, bytes]:
    """Its name and contents. It is packed from the installed files, so it needs no checkout."""
    installed = metadata.distribution("graphbandits")
    stem = f"graphbandits-{installed.version}"
    files = {f"graphbandits/{f.relative_to(PACKAGE)}": f for f in PACKAGE.rglob("*")}
    for part in (BUNDLE / name for name in _BUNDLED):
        found = [part, *part.rglob("*")]
        files |= {f"graphbandits/bundle/{file.relative_to(BUNDLE)}": file for file in found}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{stem}-py3-none-any.whl"
        with WheelFile(path, "w") as wheel:
            for name, file in sorted(files.items()):
                if file.is_file() and "__pycache__" not in file.parts:
                    wheel.writestr(name, file.read_bytes())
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
