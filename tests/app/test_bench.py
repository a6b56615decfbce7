"""`reelay bench`, on the CPU and on tiny frames: what it reports, not how fast."""

from pathlib import Path

QUICK = ("--backend", "cpu", "--repeats", "1")


def test_json_has_a_row_for_each_fusion_setting(reelay):
    report = reelay.json("bench", "--size", "64x36", "-f", "blur=1,sharpen", *QUICK)
    assert report["gpu"] is None
    assert [(row["mode"], row["memory"], row["fused"]) for row in report["results"]] == [
        ("cpu", "host", True), ("cpu", "host", False)]
    for row in report["results"]:
        assert (row["size"], row["chain"]) == ("64x36", "blur=1,sharpen")
        assert row["us_per_frame"] > 0 and row["submit_us"] > 0
    assert len({row["digest"] for row in report["results"]}) == 2  # Unfused rounds between the filters.


def test_an_input_gives_the_frames(reelay, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=48x32:d=0.2", "-pix_fmt", "yuv422p", "in.y4m")
    (row,) = reelay.json("bench", "in.y4m", "-f", "blur", "--fuse", "on", *QUICK)["results"]
    assert (row["size"], row["format"]) == ("48x32", "yuv422p")


def test_the_packing_of_frames_does_not_change_the_result(reelay):
    rows = [reelay.json("bench", "--size", "64x36", "-f", "resize=48x20", "--format", name, "--fuse", "on",
                        *QUICK)["results"][0] for name in ("yuv420p", "nv12", "yuv420p10", "p010")]
    assert [row["format"] for row in rows] == [
        "yuv420p", "yuv420p (semi-planar)", "yuv420p10", "yuv420p10 (semi-planar)"]
    assert rows[0]["digest"] == rows[1]["digest"] != rows[2]["digest"] == rows[3]["digest"]


def test_the_report_stands_alone_and_replaces_nothing(reelay):
    arguments = ("bench", "--size", "32x18", "--fuse", "on", "-f", "blur=1", "--report", "page.html", *QUICK)
    assert "graphs cannot be measured" in reelay(*arguments).stdout
    page = Path("page.html").read_text()
    assert page.count("<svg") == 1
    assert "src=" not in page and "href=" not in page
    assert "--overwrite" in reelay.refusal(*arguments)


def test_a_size_needs_both_sides(reelay):
    assert "both sides" in reelay.refusal("bench", "--size", "x720")
