"""Which files a batch takes, and what it calls their outputs."""

import os
from pathlib import Path

import pytest


def planned(reelay, *arguments, **options):
    rows = reelay.json("batch", *arguments, "--dry-run", **options)["files"]
    return {row["input"]: row["outputs"][0] for row in rows}


def test_the_tree_is_mirrored_and_matches_convert(reelay, add, make_clip, tree):
    add("in/a.MOV", "in/day 2/it's.v2.mp4", "in/\udce9.mp4", "in/no-extension")
    add("in/notes.txt", "in/code.ts", "in/._a.MOV", "in/.trash/b.mp4", content=b"G" * 1000)
    add("in/a.LRV")
    os.symlink("..", "in/day 2/loop")
    options = ["-f", "resize=32x24", "--crf", "30", "--encoder-option", "tune=film"]
    for state in ("converted", "unchanged"):
        report = reelay.json("batch", "in", "-o", "in/out", *options)
        assert (report[state], len(report["files"]), report["passed_over"]) == (4, 4, 4)
    assert set(tree("in/out")) == {"a.mp4", "day 2/it's.v2.mp4", "\udce9.mp4", "no-extension.mp4"}
    reelay("convert", make_clip(), "-o", "alone.mp4", *options)
    assert {path.read_bytes() for path in tree("in/out").values()} == {Path("alone.mp4").read_bytes()}


def test_each_link_is_followed_once(reelay, add):
    add("in/1/a.mp4", "in/2/b.mp4", "in/3/c.mp4", "elsewhere/d.mp4")
    os.symlink("../elsewhere", "in/card")
    links = [(start, end) for start in "123" for end in "123" if start != end]
    for start, end in links:
        os.symlink(f"../{end}", f"in/{start}/to{end}")
    assert {str(Path(name).parent) for name in planned(reelay, "in", "-o", "out")} == {
        "in/1", "in/2", "in/3", "in/card", *(f"in/{start}/to{end}" for start, end in links)}


def test_a_dry_run_writes_nothing(reelay, add):
    add("in/a.mov")
    shown = reelay("batch", "in", "-o", "out", "--container", "matroska", "--dry-run").stdout
    assert shown == "in/a.mov -> out/a.mkv\n1 video: 1 to do\n"
    assert os.listdir() == ["in"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lists_load_as_people_save_them(reelay, add, encoding):
    add("a b.mp4", 'say "é".mp4', "#1.mp4", "lists/near.mp4", "day/c.mp4", "d.mp4")
    lines = ['"a b.mp4"', "", '"say ""é"".mp4"', "# A comment", "#1.mp4", "near.mp4",
             r"day\c.mp4", " 'd.mp4'\t", "d.mp4"]
    Path("lists/todo.txt").write_text("\r\n".join(lines), encoding=encoding)
    assert list(planned(reelay, "--list", "lists/todo.txt", "-o", "out")) == [
        "a b.mp4", 'say "é".mp4', "#1.mp4", "lists/near.mp4", "day/c.mp4", "d.mp4"]


def test_shared_outputs_are_found_before_any_work(reelay, add):
    add("in/a.mp4", "in/b.mov", "in/b.mkv", "other/a.mp4")
    assert "in/b.mkv and in/b.mov would both become out/b.mp4" in reelay.refusal("batch", "in", "-o", "out")
    assert "--root" in reelay.refusal("batch", "in/a.mp4", "other/a.mp4", "-o", "out", "--shard", "0/2")
    assert planned(reelay, "--list", "-", "-o", "out", "--root", ".", input="in/a.mp4\nother/a.mp4\n") == {
        "in/a.mp4": "out/in/a.mp4", "other/a.mp4": "out/other/a.mp4"}


@pytest.mark.parametrize("arguments, cause", [
    ("-o out", "name some files"),
    ("in -o in", "both an input and the output folder"),
    ("in/a.mp4 -o in --overwrite", "is the input"),
    ("in -o in/a.mp4", "not a folder"),
    ("in -o out --shard 2/2", "from 0 to 1"),
    ("in -o out --codec libx246", "libx264"),
    ("in -o out --partition gpu", "need --slurm"),
    ("--list nothing.txt -o out", "nothing.txt"),
])
def test_wrong_usage(reelay, add, arguments, cause):
    add("in/a.mp4")
    assert cause in reelay.refusal("batch", *arguments.split())


def test_shards_are_stable_shares(reelay, add):
    def shares():
        return [set(planned(reelay, "in", "-o", "out", "--shard", f"{index}/3")) for index in range(3)]

    add(*(f"in/{number}.mp4" for number in range(60)), content=b"")
    before = shares()
    assert sum(map(len, before)) == len(set.union(*before)) == 60 and min(map(len, before)) > 10
    add("in/00.mp4", content=b"")
    assert [share - {"in/00.mp4"} for share in shares()] == before


def test_a_ladder_gives_each_size_its_sound(reelay, add, make_clip, ffprobe, tree):
    add("in/a.mp4", source=make_clip(sound=True))
    reelay("batch", "in", "-o", "out", "--ladder", "36,24p", "-f", "blur=1")
    report = reelay.json("convert", "in/a.mp4", "-o", "a.mp4", "--ladder", "36,24", "-f", "blur=1")
    assert [output["name"] for output in report["outputs"]] == ["a-36p.mp4", "a-24p.mp4"]
    assert set(tree("out")) == {"a-36p.mp4", "a-24p.mp4"}
    for height, width in ((36, 48), (24, 32)):
        name = f"a-{height}p.mp4"
        video, sound = ffprobe(name)["streams"]
        assert (video["width"], video["height"], video["nb_read_frames"]) == (width, height, "10")
        assert sound["nb_read_frames"] == ffprobe("in/a.mp4")["streams"][1]["nb_read_frames"]
        assert Path("out", name).read_bytes() == Path(name).read_bytes()
    assert "a-24p.mp4" in reelay.refusal("convert", "in/a.mp4", "-o", "a.mp4", "--ladder", "12,24")
    assert "files" in reelay.refusal("convert", "in/a.mp4", "-o", "-", "--ladder", "12,24")
