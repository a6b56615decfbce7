"""Runs the commands that README.md and docs/ show in `sh` blocks, on small clips with the names that they use."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.release_only

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
IDENTITY_LUT = "LUT_3D_SIZE 2\n" + "".join(f"{i & 1} {i >> 1 & 1} {i >> 2}\n" for i in range(8))


def blocks(language):
    return [block for page in PAGES for block in re.findall(f"(?ms)^```{language}\n(.*?)^```", page.read_text())]


def shown_commands():
    """Each command's words, up to a pipe or a redirection."""
    lines = "".join(blocks("sh")).replace("\\\n", "").splitlines()
    commands = (shlex.split(re.split(r" [|>&#]|^#", line)[0]) for line in lines)
    return sorted({tuple(words) for words in commands if words})


def value_of(option, arguments):
    return arguments[arguments.index(option) + 1] if option in arguments else None


def missing_for(arguments):
    """What the command needs that a test lacks, if anything."""
    line = " ".join(arguments)
    needs = {"a camera": r"/dev/video", "a window": r"^(?!convert|explain|batch|bench|filters|devices|models|--)",
             "a cluster": "--slurm", "a network": "://|^models get", "a GPU": "cuda|nvdec|nvenc",
             "minutes": "^bench", "a screen": " screen"}
    return next((need for need, pattern in needs.items() if re.search(pattern, line)), None)


def numbered(name, number):
    return re.sub("#+", lambda hashes: f"%0{len(hashes[0])}d", name) % number


def lay_out_inputs(arguments, make_clip):
    # A slow clock makes a clip long enough for any --start at the price of few frames.
    clip = {"frames": 120, "rate": "1/30"} if "--start" in arguments else {"frames": 2}
    for before, word in zip(arguments, arguments[1:]):
        for lut in re.findall(r"[\w.-]+\.cube", word):
            Path(lut).write_text(IDENTITY_LUT)
        for subtitles in re.findall(r"[\w.-]+\.srt", word):
            Path(subtitles).write_text("1\n00:00:00,000 --> 00:00:01,000\nHello\n")
        for logo in re.findall(r"(?:^|overlay=|behind=)([\w.-]+\.png)", word) if before != "-o" else []:
            shutil.copy(make_clip("logo.png", "-pix_fmt", "rgba", frames=1), logo)
        if before != "-o" and re.fullmatch(r"[\w.-]*(%\d*d|#+)\.\w+", word):
            for number in (1001, 1002):
                shutil.copy(make_clip(f"manual{Path(word).suffix}", "-pix_fmt", "gbrp10le", frames=1),
                            numbered(word, number))
        name = Path(word + "a.mov" if word.endswith("/") else word)
        if before != "-o" and name.suffix in (".mp4", ".mov", ".mkv", ".ts") and not name.is_absolute():
            name.parent.mkdir(parents=True, exist_ok=True)
            source = make_clip(f"manual{name.suffix}", "-preset", "ultrafast", sound="rate" not in clip,
                               size="64x36" if "rate" in clip else "1280x720", **clip)
            shutil.copy2(source, name)


@pytest.mark.parametrize("arguments", [words[1:] for words in shown_commands() if Path(words[0]).name == "reelay"],
                         ids=" ".join)
def test_the_command_works(reelay, make_clip, arguments, request):
    if re.search(r"\b(background|faces|follow|call|anonymous)\b", " ".join(arguments)):
        request.getfixturevalue("models")
    lay_out_inputs(arguments, make_clip)
    if need := missing_for(arguments):
        command = arguments[0] if arguments and arguments[0] in reelay("--help").stdout.split() else "play"
        known = reelay(command, "--help", status=None)
        if known.returncode == 0:
            assert {word for word in arguments if re.match("--[a-z-]+$", word)} - {value_of(
                "--sbatch-option", arguments)} <= set(re.findall("--[a-z-]+", known.stdout))
        for option in {"-f", "--preset"} & set(arguments):
            reelay("explain", "demo", option, value_of(option, arguments))
        pytest.skip(f"it needs {need}; only its options and filters were checked")

    shorter = ["--duration", "0.1"] if arguments[:2] == ("convert", "demo") else []
    reelay(*arguments, *shorter, *(["--settle", "0"] if arguments[0] == "batch" else []), stdout=subprocess.DEVNULL)
    output = value_of("-o", arguments)
    if output not in (None, "-") and arguments[0] != "explain" and not {"--ladder", "--dry-run"} & set(arguments):
        first = int(value_of("--first-number", arguments) or 1)
        assert Path(numbered(output, first) if "--sequence" in arguments else output).exists()


@pytest.mark.parametrize("words", [words for words in shown_commands() if words[0] == "ffmpeg"], ids=" ".join)
@pytest.mark.usefixtures("reelay")
def test_the_line_that_a_recipe_replaces_works(make_clip, words):
    lay_out_inputs(words[:-1], make_clip)
    subprocess.run([words[0], "-nostdin", "-v", "error", *words[1:]], check=True)
    assert Path(words[-1]).stat().st_size > 0


def test_the_scripts_that_are_shown_exist():
    scripts = {words[0] for words in shown_commands() if words[0].startswith(("scripts/", "tests/", ".ci/"))}
    assert "scripts/run" in scripts
    assert [script for script in scripts if not shutil.which(ROOT / script)] == []


def test_the_library_page_quotes_the_examples():
    examples = " ".join("".join(file.read_text() for file in ROOT.glob("examples/*.cpp")).split())
    quotes = re.findall("(?ms)^```cpp\n(.*?)^```", (ROOT / "docs/library.md").read_text())
    assert quotes
    assert [quote for quote in quotes if " ".join(quote.split()) not in examples] == []
