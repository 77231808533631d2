"""The progress bar."""

import os
from typing import Any

from tqdm import tqdm


def progress_bar(*arguments: Any, **options: Any) -> Any:
    """tqdm's, which by itself shows nothing on a terminal that reports no size."""
    if os.isatty(2) and 0 in os.get_terminal_size(2):
        options |= {"ncols": 79, "nrows": 24}
    return tqdm(*arguments, **options)
