"""--progress json."""

import json
import subprocess


def objects(text):
    return [json.loads(line) for line in text.splitlines() if not line.startswith("reelay: ")]


def test_convert_tells_each_second_and_at_the_end(reelay, make_clip):
    process = reelay.start("convert", "-", "-o", "out.y4m", "--progress", "json", "--json", stdin=subprocess.PIPE,
                           stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdin.write(make_clip("clip.y4m").read_bytes())
    process.stdin.flush()
    lines = (json.loads(line) for line in process.stderr if not line.startswith(b"reelay: "))
    first, second = next(lines), next(lines)
    process.stdin.close()
    last = list(lines)[-1]
    assert 1 <= int(first["seconds"]) < int(second["seconds"])
    assert (second["done"], second["fraction"]) == (False, None)
    assert (last["frames"], last["fraction"], last["done"]) == (10, 1, True)
    assert json.load(process.stdout)["frames"] == 10


def test_batch_counts_files_too(reelay, make_clip):
    command = ("batch", make_clip(), make_clip("other.mkv"), "-o", "out", "--settle", 0, "--progress", "json")
    for files in (2, 0):
        last = objects(reelay(*command).stderr)[-1]
        assert {"frames": 10 * files, "files_done": files, "files": files, "done": True}.items() <= last.items()


def test_there_is_none_unasked(reelay, make_clip):
    assert objects(reelay("convert", make_clip(), "-o", "out.y4m").stderr) == []
