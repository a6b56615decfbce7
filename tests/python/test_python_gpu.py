"""Tensors that stay on the GPU. These need one, and PyTorch or CuPy."""

import numpy as np
import pytest

reelay = pytest.importorskip("reelay", reason="the Python package is not in this build")

NORMALISED = {"dtype": "float32", "layout": "chw", "mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}
CHAINS = ["resize=64x48", "resize=64x48,sharpen=1,adjust=0.2"]
A_TENTH_OF_A_SECOND = 200_000_000  # In the GPU's cycles.


@pytest.fixture
def torch(gpu):
    return pytest.importorskip("torch")


def noise(*shape, seed=1):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


@pytest.mark.parametrize("chain", CHAINS)
def test_a_tensor_gives_a_tensor_with_the_bits_of_the_cpu(torch, chain):
    pictures, prepare = noise(11, 90, 160, 3), reelay.Filter(chain, **NORMALISED)
    tensor = torch.from_numpy(pictures).cuda()
    planes = tensor.movedim(-1, 1).contiguous().movedim(1, -1)
    for given, same in ((tensor, pictures), (planes, pictures), (tensor[3], pictures[3]),
                        (tensor[::2, 1:, 5::2], pictures[::2, 1:, 5::2]), (tensor[:0], pictures[:0])):
        result = prepare(given)
        assert result.is_cuda and np.array_equal(result.cpu().numpy(), prepare(same))
    assert isinstance(prepare(tensor.cpu()), np.ndarray)
    assert torch.equal(reelay.Filter(chain, device="cpu", **NORMALISED)(tensor), prepare(tensor))


@pytest.mark.parametrize("chain", CHAINS)
def test_work_keeps_its_place_in_the_current_stream_and_the_host_does_not_wait(torch, chain):
    pictures, prepare = noise(4, 90, 160, 3), reelay.Filter(chain, **NORMALISED)
    original = torch.from_numpy(pictures).cuda()
    with torch.cuda.stream(torch.cuda.Stream()):
        tensor = torch.zeros_like(original)
        for _ in range(2):  # The first turn loads the kernels, and fills PyTorch's cache.
            torch.cuda.synchronize()
            torch.cuda._sleep(5 * A_TENTH_OF_A_SECOND)
            tensor.copy_(original)
            result = prepare(tensor).clone()
            tensor.zero_()
            has_waited = torch.cuda.current_stream().query()
        assert not has_waited
        assert np.array_equal(result.cpu().numpy(), prepare(pictures))


@pytest.mark.parametrize("chain", [*CHAINS, "text=Hi:size=30,resize=64x48"])
def test_a_graph_captures_a_filter_together_with_a_model(torch, chain):
    prepare = reelay.Filter(chain, **NORMALISED)
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 8, 3), torch.nn.ReLU(), torch.nn.Conv2d(8, 2, 3)).cuda()
    pictures, graph = torch.zeros(5, 90, 160, 3, dtype=torch.uint8, device="cuda"), torch.cuda.CUDAGraph()
    with torch.no_grad():
        model(prepare(pictures))
        with torch.cuda.graph(graph):
            scores = model(prepare(pictures))
        prepare(pictures[:, :50, :70])
        del prepare
        for seed in range(3):
            pictures.copy_(torch.from_numpy(noise(5, 90, 160, 3, seed=seed)))
            graph.replay()
            assert torch.equal(scores, model(reelay.Filter(chain, **NORMALISED)(pictures)))


@pytest.mark.parametrize("chain, called_before, cause", [("blur=1", False, "ordinary call"), ("denoise", True, "time")])
@pytest.mark.filterwarnings("ignore:The CUDA Graph is empty")
def test_a_capture_that_cannot_work_is_refused(torch, chain, called_before, cause):
    prepare, pictures = reelay.Filter(chain), torch.zeros(48, 64, 3, dtype=torch.uint8, device="cuda")
    if called_before:
        prepare(pictures)
    with pytest.raises(reelay.UsageError, match=cause), torch.cuda.graph(torch.cuda.CUDAGraph()):
        prepare(pictures)
    assert not prepare(pictures).any()


def test_frames_are_shared_and_not_used_again_while_a_stream_still_needs_them(torch, make_clip):
    path = make_clip(frames=400)
    video, expected = reelay.Video(path, device="cuda"), reelay.Video(path)[:]
    frame = video[7]
    assert torch.from_dlpack(frame).data_ptr() == frame.__cuda_array_interface__["data"][0]
    copies = torch.zeros(expected.shape, dtype=torch.uint8, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for number, frame in enumerate(video):
            if number % 100 == 0:
                torch.cuda._sleep(3 * A_TENTH_OF_A_SECOND)
            copies[number] = torch.from_dlpack(frame)
        assert np.array_equal(copies.cpu().numpy(), expected)


def test_a_videos_frames_can_be_filtered_where_they_are(gpu, make_clip):
    frames, blur = reelay.Video(make_clip(), device="cuda")[:], reelay.Filter("blur=1")
    for result in (blur(frames), reelay.Filter("blur=1", device="cpu")(frames)):
        assert isinstance(result, reelay.DeviceArray) and np.array_equal(result.numpy(), blur(frames.numpy()))


def test_cupy_gets_its_own_arrays_in_its_own_stream(gpu, make_clip):
    cupy = pytest.importorskip("cupy")
    video, prepare = reelay.Video(make_clip(), device="cuda"), reelay.Filter("resize=32x32", **NORMALISED)
    with cupy.cuda.Stream(non_blocking=True):
        result = prepare((255 - cupy.from_dlpack(video[:]))[:, ::-1])
        assert isinstance(result, cupy.ndarray)
        assert np.array_equal(result.get(), prepare(255 - video[:].numpy()[:, ::-1]))
