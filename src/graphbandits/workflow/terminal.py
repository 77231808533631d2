"""The table of final regret that a run shows at its end."""

from collections.abc import Sequence

from graphbandits.common.text import plain, with_interval
from graphbandits.results.captions import captions, joined, varying
from graphbandits.results.manifest import Manifest

_MOST_ROWS = 24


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
        regret = with_interval(row.mean, row.ci_low, row.ci_high)
        lines.append(f"  {name:{max(map(len, names))}}  {regret}")
    return "\n".join(lines) + "\n"
