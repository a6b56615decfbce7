"""Runs the code of docs/python.md, and holds the stub and the docstrings to the package."""

import ast
import inspect
import re
import shutil
from pathlib import Path

import pytest

reelay = pytest.importorskip("reelay", reason="the Python package is not in this build")

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text()


def test_the_pages_code_works(make_clip, tmp_path, monkeypatch, device):
    monkeypatch.chdir(tmp_path)
    shutil.copy(make_clip(frames=60, sound=True), "clip.mp4")
    blocks = re.findall("(?ms)^```python\n(.*?)^```", PAGE)
    assert len(blocks) >= 6
    if device == "cuda":
        pytest.importorskip("torch")
    names = {}
    for block in blocks:
        if device == "cuda" or '"cuda"' not in block:
            exec(block, names)


def test_each_option_is_in_its_docstring_and_on_the_page():
    for kind in (reelay.Video, reelay.Filter, reelay.convert):
        for name in inspect.signature(kind).parameters:
            assert f"{name}: " in kind.__doc__
            assert name in ("source", "output", "chain", "reading", "options") or re.search(f"{name}[`=]", PAGE)


def test_the_stub_names_what_the_compiled_module_has():
    def compare(nodes, owner):
        stubbed = {getattr(node, "name", None) or node.target.id: node for node in nodes
                   if isinstance(node, (ast.ClassDef, ast.FunctionDef, ast.AnnAssign))}
        assert set(stubbed) - {"__init__"} == {name for name in vars(owner) if not name.startswith("_")}
        for name, node in stubbed.items():
            if isinstance(node, ast.ClassDef) and not node.bases:
                compare(node.body, getattr(owner, name))

    folder = Path(reelay.__file__).parent
    assert (folder / "py.typed").exists()
    compare(ast.parse((folder / "_core.pyi").read_text()).body, reelay._core)
