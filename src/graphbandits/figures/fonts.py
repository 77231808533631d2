"""Finds fonts for the characters that Matplotlib's own lack, such as those of Chinese names."""

from contextlib import suppress
from functools import cache


@cache
def fallback_fonts(text: str) -> tuple[list[str], str]:
    """The installed families that the text needs, and the characters that none of them has."""
    unusual = {character for character in text if ord(character) > 0x52F}  # beyond Cyrillic
    if not unusual:
        return [], ""
    from matplotlib import font_manager

    missing = unusual - _characters(font_manager.findfont("DejaVu Sans"), unusual)
    families = []
    # Matplotlib's own list of fonts would miss one that was installed since it was made.
    for file in sorted(font_manager.findSystemFonts(), key=_preference) if missing else ():
        with suppress(OSError, RuntimeError, NotImplementedError):
            if found := missing and _characters(file, missing):
                font_manager.fontManager.addfont(file)
                families.append(font_manager.get_font(file).family_name)
                missing -= found
    return families, "".join(sorted(missing))


def _characters(file: str, wanted: set[str]) -> set[str]:
    from matplotlib.ft2font import FT2Font

    font = FT2Font(file)
    return {character for character in wanted if font.get_char_index(ord(character))}


def _preference(file: str) -> tuple[bool, bool, str]:
    return "Regular" not in file, "Sans" not in file, file
