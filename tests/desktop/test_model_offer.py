"""The window's offer to download the models that a filter lacks."""

from pathlib import Path

from desk import ACCENT, CENTER

BLACK, BLUE = (0, 0, 0), (0, 0, 255)
BESIDE_THE_OFFER = (100, 360)
DOWNLOAD_BUTTON = (686, 395)


def test_one_click_gets_the_model_and_the_picture_is_black_until_then(play, models, ffmpeg, monkeypatch):
    monkeypatch.setenv("REELAY_MODELS_MIRROR", models.as_uri())
    monkeypatch.setenv("REELAY_MODELS", "mine")
    ffmpeg("-f", "lavfi", "-i", "color=blue:s=128x72:d=1", "in.mkv")
    Path("hide.preset").write_text("faces")
    window = play("in.mkv", "--paused")
    window.shows(CENTER, BLUE)
    window.drop(Path("hide.preset").resolve())
    window.shows(BESIDE_THE_OFFER, BLACK)
    window.shows(DOWNLOAD_BUTTON, ACCENT, 30)
    assert not Path("mine").exists()

    window.click(DOWNLOAD_BUTTON)
    window.shows(CENTER, BLUE)
    assert [file.suffix for file in Path("mine").iterdir()] == [".onnx"]
    assert window.close()["chain"] == "faces"


def test_a_filter_on_the_command_line_gets_the_offer_too_unless_a_script_would_get_black(play, reelay, monkeypatch):
    monkeypatch.setenv("REELAY_MODELS", "mine")
    assert "reelay models get" in reelay.refusal("play", "demo", "-f", "faces", "-o", "out.mp4", status=3)
    window = play("demo", "--paused", "-f", "faces")
    window.shows(DOWNLOAD_BUTTON, ACCENT, 30)
    window.shows(BESIDE_THE_OFFER, BLACK)
