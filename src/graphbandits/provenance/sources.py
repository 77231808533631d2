"""What the text of a Python file says, apart from its comments and docstrings."""

import ast
from functools import lru_cache
from pathlib import Path

from graphbandits.common.digests import digest, file_digest

_DOCUMENTED = ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef


def content_digest(file: Path) -> str:
    """A digest of a file. Python counts by its code, and anything else by its bytes."""
    return code_digest(file.read_bytes()) if file.suffix == ".py" else file_digest(file)


@lru_cache(maxsize=1024)
def code_digest(source: bytes, messages: bool = True) -> str:
    """A digest that comments, docstrings and layout do not change.

    Without `messages`, neither does the text of an error that the code raises.
    """
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return digest(source.hex())
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
            del node.body[0]
        elif not messages and isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            node.exc.args = []
    return digest(ast.unparse(tree))


@lru_cache(maxsize=1024)
def imported_names(source: bytes) -> set[str]:
    """The top-level modules that the source imports anywhere, whether or not that line is run."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


@lru_cache(maxsize=1024)
def quoted_words(source: bytes) -> set[str]:
    constants = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return {node.value for node in constants if isinstance(node.value, str)}
