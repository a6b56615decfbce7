"""Frames in order and by number."""

import itertools
import pickle
import random
import shutil
import warnings

import numpy as np
import pytest
from live_servers import Camera

reelay = pytest.importorskip("reelay", reason="the Python package is not in this build")

MOVING = ("-vf", "scroll=h=0.017")  # So that no two frames are alike.
OPEN_GOP = (*MOVING, "-c:v", "libx264", "-x264-params", "keyint=12:open-gop=1:bframes=3:b-adapt=0:scenecut=0")
HEVC = (*MOVING, "-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "keyint=12:log-level=none")
UNEVEN = ("-vf", "setpts='(N+2*floor(N/7)+40*gte(N,30))/25/TB'", "-fps_mode", "vfr", "-g", "12")
B_FRAMES = ("-bf", "2", "-g", "12")
CLIPS = {
    "open.mp4": OPEN_GOP, "open.mkv": OPEN_GOP, "open.ts": OPEN_GOP, "open.avi": OPEN_GOP, "bare.h264": OPEN_GOP,
    "no-cues.mkv": (*OPEN_GOP, "-live", "1"), "fragments.mp4": (*OPEN_GOP, "-movflags", "frag_keyframe+empty_moov"),
    "hevc.mp4": HEVC, "hevc.ts": HEVC, "uneven.mkv": UNEVEN,
    "refresh.mp4": ("-x264-params", "keyint=12:intra-refresh=1"),
    "mpeg2.mpg": ("-c:v", "mpeg2video", *B_FRAMES), "mpeg4.avi": ("-c:v", "mpeg4", *B_FRAMES),
    "vp9.webm": ("-c:v", "libvpx-vp9", "-deadline", "realtime", "-g", "12"), "raw.y4m": (),
    "loop.gif": (*MOVING, "-pix_fmt", "rgb8"),
}


def on_host(frames):
    return frames if isinstance(frames, np.ndarray) else frames.numpy()


def expect_exact(path, chain="", **options):
    """Gives the frames, having checked every way of getting them against a loop over another `Video`."""
    timed = [(time, on_host(frame)) for time, frame in reelay.Video(path, chain, **options).with_times()]
    frames = np.stack([frame for _, frame in timed])
    video = reelay.Video(path, chain, **options)
    assert len(video) == len(frames)
    assert list(video.times) == [time for time, _ in timed]
    numbers = random.Random(1).sample(range(len(frames)), len(frames))
    assert [number for number in numbers if not np.array_equal(on_host(video[number]), frames[number])] == []
    for key in (slice(None), slice(3, None, 7), slice(None, None, -5), numbers[:9] * 2, slice(0, 0), -1):
        assert np.array_equal(on_host(video[key]), frames[key]), key
    return frames


@pytest.mark.parametrize("name", CLIPS)
@pytest.mark.filterwarnings("error::UserWarning", "ignore:.*alpha")
def test_a_frame_by_number_is_that_frame_of_a_loop(make_clip, ffprobe, name):
    path = make_clip(name, *CLIPS[name], frames=50)
    frames = expect_exact(path)
    assert len(frames) == int(ffprobe(path)["streams"][0]["nb_read_frames"]) >= 50
    assert len({frame.tobytes() for frame in frames}) >= 50


@pytest.mark.parametrize("name", ["open.mp4", "bare.h264", "hevc.mp4"])
@pytest.mark.filterwarnings("error::UserWarning")
def test_threads_and_nvdec_change_no_frame(make_clip, device, name):
    path = make_clip(name, *CLIPS[name], frames=30, size="256x144")
    decoder = "nvdec" if device == "cuda" else "software"
    assert np.array_equal(expect_exact(path, "denoise", device=device, threads=3, decoder=decoder),
                          reelay.Video(path, "denoise")[:])


@pytest.mark.parametrize("name, options, hidden", [("cut.mp4", (), 28), ("cut.mkv", (), 24),
                                                   ("turned.mp4", ("-metadata:s:v", "rotate=90"), 28)])
def test_a_file_that_was_cut_without_decoding_has_the_frames_that_players_show(make_clip, ffmpeg, tmp_path, name,
                                                                               options, hidden):
    whole = make_clip("open.mp4", *OPEN_GOP, frames=50)
    ffmpeg("-ss", "1.12", "-i", whole, "-c", "copy", *options, tmp_path / name)
    frames = expect_exact(tmp_path / name)
    assert np.array_equal(frames, reelay.Video(whole, "rotate=270" if options else "")[hidden:])


def test_a_broadcast_whose_clock_and_size_jump_keeps_its_first_size(make_clip, tmp_path):
    parts = [make_clip("open.ts", *OPEN_GOP, frames=20, size=size) for size in ("64x48", "128x96", "64x48")]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert expect_exact(tmp_path / "joined.ts", "crop=0:0:60:40,denoise").shape == (60, 40, 60, 3)


@pytest.mark.parametrize("chain", ["denoise", "fps=10", "fps=60,denoise", "fps=1/2", "deinterlace=order=tff",
                                   "deinterlace=rate=field:order=tff,denoise,fps=30", "deinterlace=rate=film",
                                   "fade=0.3:0.3,text={frame}:size=12", "redact=0:0:20:20:start=0.5:end=0.8"])
@pytest.mark.parametrize("name", ["open.mp4", "uneven.mkv"])
@pytest.mark.filterwarnings("ignore:3.2 pull-down")
def test_filters_get_their_neighbours_and_their_times_after_a_seek(make_clip, name, chain):
    expect_exact(make_clip(name, *CLIPS[name], frames=50), chain)


def test_sequences_and_the_demo_have_numbers_too(ffmpeg, make_clip, tmp_path):
    ffmpeg("-i", make_clip(), tmp_path / "shot.%03d.png")
    assert len(expect_exact(tmp_path / "shot.###.png", "denoise", input_rate="24000/1001")) == 10
    assert len(expect_exact("demo", "resize=32x18,fps=2")) == 10


def test_the_colours_are_rgb_as_ffmpeg_has_them(make_clip, ffmpeg):
    path = make_clip("bt709.mp4", "-pix_fmt", "yuv444p", "-colorspace", "bt709")
    raw = ffmpeg("-i", path, "-vf", "scale=flags=accurate_rnd+full_chroma_int,format=rgb24", "-f", "rawvideo", "-")
    frames = reelay.Video(path)[:]
    assert frames.dtype == np.uint8
    assert np.abs(frames - np.frombuffer(raw, np.uint8).reshape(10, 48, 64, 3).astype(int)).max() <= 1
    assert np.array_equal(reelay.Video(path, order="bgr")[:], frames[..., ::-1])


def test_floats_are_normalised_and_keep_the_bits_of_a_deep_video(make_clip, device):
    path, mean, std = make_clip(), np.float32([0.4, 0.5, 0.6]), np.float32([0.2, 0.3, 0.4])
    video = reelay.Video(path, "resize=30x20", layout="chw", mean=mean, std=std, device=device)
    assert (video.shape, video.dtype, video.fps) == ((3, 20, 30), np.float32, 25)
    expected = (reelay.Video(path, "resize=30x20")[:] / np.float32(255) - mean) / std
    assert np.array_equal(on_host(video[:]), expected.transpose(0, 3, 1, 2))

    deep = make_clip("deep.mkv", "-pix_fmt", "yuv420p10le")
    assert len(np.unique(on_host(reelay.Video(deep, dtype="float32", device=device)[:]))) > 1024


@pytest.mark.filterwarnings("ignore::reelay.Notice")
def test_frames_have_three_channels_unless_the_chain_or_the_caller_says_otherwise(make_clip):
    grey, clear = (make_clip(f"{pixels}.mkv", "-c:v", "ffv1", "-pix_fmt", pixels) for pixels in ("gray", "yuva420p"))
    assert [reelay.Video(grey)[0].shape[2], reelay.Video(clear)[0].shape[2]] == [3, 3]
    assert reelay.Video(make_clip(), "color=format=gray")[0].shape[2] == 1
    assert reelay.Video(make_clip(), "key=green:behind=none")[0].shape[2] == 4
    assert reelay.Video(clear, channels=4)[0].shape[2] == 4


def test_at_gives_what_is_on_screen(make_clip):
    video = reelay.Video(make_clip("uneven.mkv", *UNEVEN, frames=50))
    for seconds, number in ((0, 0), (0.04, 1), (0.35, 6), (0.36, 7), (2.5, 29), (video.duration, 49)):
        assert np.array_equal(video.at(seconds), video[number]), seconds
    for seconds in (-1, video.duration + 0.1, float("nan")):
        with pytest.raises(IndexError, match="no frame at"):
            video.at(seconds)
    with pytest.raises(reelay.UsageError, match="a number of seconds"):
        video.at(video.times)


def test_loops_and_numbers_do_not_disturb_each_other(make_clip):
    video = reelay.Video(make_clip())
    frames = video[:]
    for number, (one, other) in enumerate(zip(video, video)):
        assert np.array_equal(video[9 - number], frames[9 - number])
        assert np.array_equal(one, frames[number]) and np.array_equal(other, frames[number])
    next(iter(video))
    assert np.array_equal(list(video), frames)


@pytest.mark.parametrize("chain", ["faces", "background", "follow=128x128"])
@pytest.mark.filterwarnings("ignore::reelay.Notice")
def test_filters_for_people_track_in_a_loop_and_start_afresh_at_a_number(models, portrait, device, chain):
    video = reelay.Video(portrait, chain, device=device)
    frames = np.stack([on_host(frame) for frame in video])
    assert np.array_equal(on_host(video[:]), frames)
    plain = reelay.Video(portrait, f"resize={frames.shape[2]}x{frames.shape[1]}")[7].astype(int)
    alone = on_host(video[7])
    assert np.abs(alone - plain).mean() > 0.5
    video[6]
    assert np.array_equal(on_host(video[7]), alone)


def damaged(path, folder, change):
    data = bytearray(path.read_bytes())
    change(data)
    (folder / path.name).write_bytes(data)
    return folder / path.name


def wipe_the_middle(data):
    data[len(data) // 2:len(data) // 2 + 400] = bytes(400)


def cut_the_end(data):
    del data[len(data) * 3 // 4 + 1:]


@pytest.mark.parametrize("name", ["open.mp4", "open.mkv", "open.ts"])
@pytest.mark.parametrize("change", [wipe_the_middle, cut_the_end])
def test_damage_is_told_and_adds_no_frame(make_clip, ffprobe, tmp_path, name, change):
    path = damaged(make_clip(name, *OPEN_GOP, "-movflags", "faststart", frames=50, size="160x120"), tmp_path, change)
    video = reelay.Video(path)
    with pytest.warns(reelay.DamageWarning, match=f"{name} is damaged"):
        frames = [frame for frame in video]
    assert video.damage
    assert 10 < len(frames) == int(ffprobe(path)["streams"][0]["nb_read_frames"])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expect_exact(path)


@pytest.mark.filterwarnings("ignore::reelay.DamageWarning")
def test_damage_that_only_decoding_shows_makes_it_count_again(make_clip, ffprobe, tmp_path):
    whole = make_clip("vp9.webm", *CLIPS["vp9.webm"], frames=50)
    key_frame = int(ffprobe(whole, "-show_packets")["packets"][24]["pos"])

    def spoil_the_sync_code(data):
        data[data.index(b"\x49\x83\x42", key_frame)] = 0
    path = damaged(whole, tmp_path, spoil_the_sync_code)
    frames = expect_exact(path, verify=True)
    video = reelay.Video(path)
    assert len(video) == 50 > len(frames)
    assert np.array_equal(video[::-1], frames[::-1])
    assert (len(video), bool(video.damage)) == (len(frames), True)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_lost_picture_that_others_refer_to_is_damage(make_clip, ffmpeg, tmp_path, threads):
    """Of HEVC, whose decoder flags nothing then. The packet after a key frame is such a picture."""
    whole = make_clip("closed.mkv", *HEVC[:-1], "keyint=12:open-gop=0:scenecut=0:log-level=none", frames=50)
    ffmpeg("-i", whole, "-c", "copy", "-bsf:v", r"noise=drop=eq(n\,25)", tmp_path / "lost.mkv")
    for read in (list, lambda video: video[::-1]):
        with pytest.warns(reelay.DamageWarning, match="damaged frame"):
            assert len(read(reelay.Video(tmp_path / "lost.mkv", threads=threads))) == 49


@pytest.mark.parametrize("name", ["clip.mp4", "shot.%d.png"])
def test_a_video_stays_the_same_when_the_working_folder_changes(make_clip, ffmpeg, tmp_path, monkeypatch, name):
    for folder, frames in ((tmp_path / "take #1 at 100%d", 10), (tmp_path, 4)):
        folder.mkdir(exist_ok=True)
        monkeypatch.chdir(folder)
        ffmpeg("-i", make_clip(frames=frames), name)
    monkeypatch.chdir("take #1 at 100%d")
    video = reelay.Video(name)
    monkeypatch.chdir(tmp_path)
    assert len(video) == len(list(video)) == len(pickle.loads(pickle.dumps(video))[:]) == 10


def test_a_file_that_is_replaced_gives_an_error_and_no_other_frames(make_clip, tmp_path):
    path = shutil.copy(make_clip("raw.y4m", frames=50, size="320x240"), tmp_path)
    video = reelay.Video(path)
    assert len(video) == 50
    shutil.copy(make_clip("raw.y4m", frames=9, size="320x240"), path)
    with pytest.raises(IndexError, match="the video has 9"):
        video[40]
    shutil.copy(make_clip("raw.y4m", frames=3, size="320x240"), path)
    with pytest.raises(reelay.InputError, match="has changed"):
        video[8]


@pytest.mark.filterwarnings("error::UserWarning")
def test_hdr_without_a_tone_map_gets_a_notice(make_clip):
    path = make_clip("pq.mkv", "-pix_fmt", "yuv420p10le", "-color_trc", "smpte2084", "-color_primaries", "bt2020")
    with pytest.warns(reelay.Notice, match="tonemap") as caught:
        reelay.Video(path)[0]
    assert caught[0].filename == __file__
    reelay.Video(path, "sdr")[0]


def test_a_grid_is_read_in_order(make_clip):
    video = reelay.Video([make_clip(), make_clip(frames=12)], "grid=128x48")
    assert [frame.shape for frame in list(video)] == [(48, 128, 3)] * 12
    with pytest.raises(TypeError, match="only be read in order"):
        len(video)
    with pytest.raises(reelay.UsageError, match="^several inputs need .* grid=1920x1080$"):
        reelay.Video([make_clip()] * 2)


@pytest.mark.parametrize("options, cause", [
    ({"chain": "blurr=2"}, "'blur'"), ({"chain": "crop=900:900:8:8"}, "crop"), ({"chain": None}, "must be text"),
    ({"device": "gpu"}, "'cuda'"), ({"threads": -1}, "threads"), ({"dtype": "int32"}, "float16"),
    ({"layout": "nchw"}, "'chw'"), ({"channels": 2}, "1, 3 or 4"), ({"mean": (1, 2)}, "2 numbers"),
    ({"std": 0}, "other than 0"), ({"mean": 0.5, "dtype": "uint8"}, "float32"), ({"mean": "x"}, "mean"),
    ({"decodr": "software"}, "'decoder'"), ({"start": 1}, "no option 'start'"), ({"decoder": "x"}, "nvdec"),
    ({"decoder": "\udcff"}, "nvdec"), ({"chain": "\ud800"}, "cannot be encoded")])
def test_wrong_usage_is_a_value_error_that_names_its_cause(make_clip, options, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        reelay.Video(make_clip(), **options)
    assert isinstance(caught.value, reelay.Error)


def test_wrong_numbers_and_inputs_are_errors_too(make_clip, tmp_path):
    with reelay.Video(make_clip()) as video:
        for key, kind in ((10, IndexError), (-11, IndexError), ([0, 10], IndexError), (1.5, TypeError),
                          ((1, 2), TypeError), (np.ones(10, bool), TypeError), (slice(0, 5, 0), ValueError)):
            with pytest.raises(kind) as caught:
                video[key]
            assert isinstance(caught.value, reelay.Error)
        frame = video[np.int64(3)]
    assert np.array_equal(frame, reelay.Video(make_clip())[np.array([3])][0])
    with pytest.raises(reelay.UsageError, match="closed"):
        video[0]
    with pytest.raises(reelay.InputError, match="absent.*No such file"):
        reelay.Video(tmp_path / "absent\udcff.mp4")


def test_a_url_can_be_read_again_and_never_shows_its_secrets(make_clip, tmp_path, guarded_url):
    shutil.copy(make_clip("clip.ts"), tmp_path)
    video = reelay.Video(guarded_url("clip.ts"))
    assert len(list(video)) == len(list(video)) == 10
    with pytest.raises(reelay.InputError) as caught:
        reelay.Video(guarded_url("gone"))
    assert not [secret for secret in ("Hunter2", "Key123") if secret in repr(video) + str(caught.value)]


def test_a_network_camera_is_read_in_order_and_goes_on_from_loop_to_loop():
    with Camera() as camera, reelay.Video(camera.url(), "resize=96x54,denoise") as video:
        timed = [*itertools.islice(video.with_times(), 5), *itertools.islice(video.with_times(), 5)]
        assert {frame.shape for _, frame in timed} == {(54, 96, 3)}
        assert (np.diff([time for time, _ in timed]) > 0).all()
        with pytest.raises(TypeError, match="only be read in order"):
            video[0]
