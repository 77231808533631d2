"""Reads YAML with every single value as text, or None. Each key then decides what its text means.

YAML's own guesses would turn the folder `007` into 7 and leave `no` as a word.
"""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode

from graphbandits.common.files import read_text
from graphbandits.common.limits import check_size
from graphbandits.common.values import Unquoted, located
from graphbandits.errors import UserError

_NULL, _MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path))


def check_yaml(files: Sequence[str | Path]) -> None:
    """Refuse a faulty config before Snakemake reads it, since it would explain less well."""
    for file in files:
        with located(file):
            read_yaml(Path(file))


def parse_yaml(text: str) -> Any:
    try:
        root = YAML(typ="safe", pure=True).compose(text)
        if root is None:
            return None
        check_size("values repeated through YAML anchors", _count(root, {}) - len(text))
        return _value(root)
    except YAMLError as error:
        raise UserError(f"It is not valid YAML: {error}") from None
    except RecursionError:
        raise UserError("It is nested without end. Does an anchor refer to itself?") from None


def _count(node: Any, known: dict[int, int]) -> int:
    """The values that a node stands for, once its anchors are written out."""
    if isinstance(node, ScalarNode):
        return 1
    if id(node) not in known:
        inner = [n for pair in node.value for n in pair] if _is_mapping(node) else node.value
        known[id(node)] = 1 + sum(_count(item, known) for item in inner)
    return known[id(node)]


def _is_mapping(node: Any) -> bool:
    return isinstance(node, MappingNode)


def _value(node: Any) -> Any:
    if isinstance(node, ScalarNode):
        if node.tag == _NULL:
            return None
        return node.value if node.style else Unquoted(node.value)
    if not _is_mapping(node):
        return [_value(item) for item in node.value]
    inherited: dict[str, Any] = {}
    own: dict[str, Any] = {}
    for key, item in node.value:
        line, value = f"line {key.start_mark.line + 1}", _value(item)
        if key.tag == _MERGE:
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise UserError(f"{line}: << must be followed by keys and values.")
                inherited = source | inherited
        elif not isinstance(key, ScalarNode):
            raise UserError(f"{line}: a key must be a single word. Is a pair of braces doubled?")
        elif key.value in own:
            raise UserError(f"{line}: the key '{key.value}' is there twice. Keep one.")
        else:
            own[key.value] = value
    return inherited | own


def merged(base: Any, over: Any) -> Any:
    """Mappings are merged key by key. Anything else is replaced."""
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: merged(base.get(key), value) for key, value in over.items()}


def as_yaml(value: Any) -> str:
    """Block style, but for the innermost lists and mappings. No text is quoted that need not be."""
    import yaml

    dumper: Any = type("Dumper", (yaml.SafeDumper,), {"yaml_implicit_resolvers": {}})
    dumper.add_implicit_resolver(_NULL, re.compile("^(null|~|)$"), ["n", "~", ""])
    plain = json.loads(json.dumps(value, default=str), parse_int=str, parse_float=str)
    return yaml.dump(
        plain, Dumper=dumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )


def with_values_replaced(text: str, replacement: Callable[[str, str], str]) -> str:
    """The same text, comments and all, but with `replacement(key, value)` for each single value."""
    edits = {}
    waiting = [("", YAML(typ="safe", pure=True).compose(text))]
    while waiting:
        key, node = waiting.pop()
        if _is_mapping(node):
            waiting += [(name.value, item) for name, item in node.value]
        elif not isinstance(node, ScalarNode):
            waiting += [(key, item) for item in node.value]
        elif node.tag != _NULL and (new := replacement(key, node.value)) != node.value:
            anchor = f"&{node.anchor} " if node.anchor else ""
            edits[node.start_mark.index, node.end_mark.index] = anchor + json.dumps(
                new, ensure_ascii=False
            )
    for (start, end), new in sorted(edits.items(), reverse=True):
        text = text[:start] + new + text[end:]
    return text
