"""Writes a figure's files."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from PIL import Image

from graphbandits.common.files import replacing
from graphbandits.figures.style import StyledFigure


def save(pages: Iterable[StyledFigure], pdf: Path, png: Path, pictures: Path) -> None:
    """Write all the pages as a PDF and the first as a PNG, with no date in either.

    `pictures` is a zip of every page in few colours, from which the web page takes them.
    """
    with (
        replacing(pdf) as book_file,
        replacing(pictures) as zip_file,
        matplotlib.rc_context(),
        PdfPages(book_file, metadata={"CreationDate": None}) as book,
        zipfile.ZipFile(zip_file, "w") as archive,
    ):
        for number, page in enumerate(pages, start=1):
            matplotlib.rcParams["pdf.fonttype"] = page.settings["pdf.fonttype"]  # read at the end
            book.savefig(page)
            picture = _rendered(page)
            if number == 1:
                with replacing(png) as png_file:
                    picture.save(png_file, "png", compress_level=3, dpi=picture.info["dpi"])
            archive.writestr(zipfile.ZipInfo(f"{number}.png"), _in_few_colours(picture))


def _in_few_colours(picture: Image.Image) -> bytes:
    light = picture.convert("RGB").quantize(64, Image.Quantize.FASTOCTREE)
    light.putpalette([255 if level > 250 else level for level in light.getpalette() or []])
    light.save(file := io.BytesIO(), "png", dpi=picture.info["dpi"])
    return file.getvalue()


def _rendered(page: StyledFigure) -> Image.Image:
    page.savefig(file := io.BytesIO(), format="tiff")  # which is not compressed, and so is quick
    picture = Image.open(file)
    picture.info = {"dpi": tuple(map(float, picture.info["dpi"]))}
    return picture
