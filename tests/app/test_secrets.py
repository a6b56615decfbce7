"""A URL's password and key reach its server, and nothing that is shown or kept."""

import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def files(reelay, make_clip):
    shutil.copy(make_clip("clip.mkv", frames=2), "clip.mkv")
    shutil.copy(make_clip("logo.png", frames=1), "logo.png")


def assert_masked(text):
    assert "://***" in text and "Hunter2" not in text and "Key123" not in text


@pytest.mark.parametrize("line, status", [
    ("convert {clip} -o a.y4m -f overlay='{logo}' --json", 0),
    ("convert {gone} -o a.y4m --json", 3),
    ("convert demo -o a.y4m -f overlay='{gone}' --json", 3),
    ("convert demo -o a.y4m -f overlay='{logo} --json", 2),
    ("convert demo -o a.y4m -f blur='{logo}' --json", 2),
    ("convert demo {clip} -o a.y4m", 2),
    ("convert demo -o {clip} --json", 2),
    ("explain {clip} -f overlay='{logo}'", 0),
    ("explain {clip} -f overlay='{logo}' --json", 0),
    ("batch {clip} -o out --json", 3),
])
def test_no_message_or_json_has_them(reelay, guarded_url, line, status):
    urls = {"clip": guarded_url("clip.mkv"), "logo": guarded_url("logo.png"), "gone": guarded_url("gone")}
    result = reelay(*line.format(**urls).split(), status=status)
    assert_masked(result.stdout + result.stderr)
    assert "--json" not in line or json.loads(result.stdout)


def test_a_batch_records_a_chain_without_them_and_still_sees_it_change(reelay, guarded_url):
    batch = ["batch", "clip.mkv", "-o", "out", "--settle", "0", "-f"]
    chain = f"overlay='{guarded_url('logo.png')}'"
    assert [reelay.json(*batch, chain)["files"][0]["state"] for _ in range(2)] == ["converted", "unchanged"]
    (record,) = Path("out/.reelay/records").rglob("*.json")
    assert_masked(record.read_text())
    assert reelay.json(*batch, chain.replace("?", "?id=2?"), "--dry-run")["pending"] == 1


def test_a_benchmark_page_has_none(reelay, guarded_url):
    result = reelay("bench", "--size", "64x48", "--backend", "cpu", "--report", "page.html",
                    "-f", f"overlay='{guarded_url('logo.png')}'")
    assert_masked(result.stdout + result.stderr)
    assert_masked(Path("page.html").read_text())
