"""The notice that stands in a results folder for as long as files in it are out of date."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from graphbandits.common.files import write_text
from graphbandits.provenance.edits import keep_copy
from graphbandits.provenance.records import checksum

NOTICE = "OUT-OF-DATE.txt"
_TEXT = """\
The files below do not match the config or the code of the last run, which did not remake them.
Do not publish their numbers. Run the whole workflow, which remakes them and removes this notice.

"""


def post_notice(folder: Path, files: Sequence[Path]) -> None:
    """List these files, or remove the notice if there are none."""
    notice = folder / NOTICE
    if notice.is_file() and not notice.read_bytes().startswith(_TEXT[:40].encode()):
        keep_copy(notice, notice.read_bytes())
    if files:
        write_text(notice, _TEXT + "".join(map(_line, files)))
    else:
        notice.unlink(missing_ok=True)


def warn_if_listed(file: Path) -> None:
    notice = file.with_name(NOTICE)
    if notice.exists() and _line(file).strip().encode() in notice.read_bytes():
        warnings.warn(
            f"{file} is out of date: the config or the code has changed, and the last run did not "
            "remake it. Run the workflow again.",
            stacklevel=3,
        )


def _line(file: Path) -> str:
    """With the checksum, a file that has been remade is no longer the one that is listed."""
    return f"{file.name} (checksum {checksum(file)})\n"
