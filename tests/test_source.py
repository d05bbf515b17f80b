"""These tests hold the source to the rules of docs/architecture.md that no linter checks."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import hiptoss

SOURCE = Path(hiptoss.__file__).parent


def test_one_class_name_means_one_thing():
    homes = defaultdict(list)
    for path in SOURCE.rglob("*.py"):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(path.relative_to(SOURCE).as_posix())
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("hiptoss", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    del imports["hiptoss"]  # it only gathers the public names
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
