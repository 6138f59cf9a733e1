"""The Tegra stand-in alone, without jgfx: each of its programs draws the pixels that it should."""
import pytest
from PIL import Image

from tools import BIN, ROOT, run

STAND_IN = BIN.parent / "tegra"
WIDTH, HEIGHT, FRAMES = 30, 22, 10
SECOND = 100
CLEARED = (0, 0, 51)


# A tile is a function from a place in it to a colour, or to None where any colour will do.
def picture(seed, order="RGB"):
    def color(x, y):
        values = {"R": 40 + x * 7 + seed * 17, "G": 90 + y * 9 + seed * 5,
                  "B": 150 + (x ^ y) * 4 + seed * 29, "0": 0}
        return tuple(values[channel] % 256 for channel in order)
    return color


def nv12(seed):
    def color(x, y):
        luma = 1.164 * (picture(seed)(x, y)[0] - 16)
        u, v = (value - 128 for value in picture(seed)(x // 2, y // 2)[1:])
        return tuple(min(max(luma + part, 0), 255)
                     for part in (1.596 * v, -0.391 * u - 0.813 * v, 2.018 * u))
    return color


def triangle(seed, background=CLEARED):
    def color(x, y):
        side = (x + 0.5) / WIDTH - (y + 0.5) / HEIGHT
        return None if abs(side) < 0.05 else picture(seed)(0, 0) if side < 0 else background
    return color


def upside_down(tile):
    return lambda x, y: tile(x, HEIGHT - 1 - y)


def with_marked_corner(seed):
    return lambda x, y: (picture(200)(0, 0) if x + y < 7 else None if x + y == 7 else
                         picture(seed)(x, y))


def held(frame):
    return 5 if 6 <= frame <= 8 else frame


def twice(tile, frame, first=0):
    return {first: tile(frame), first + 1: tile(frame + SECOND)}


def repainted(frame):
    return {earlier % 4: picture(earlier) for earlier in range(frame + 1)}


def halves_exchanged(tile):
    return lambda x, y: tile(x, (y + HEIGHT // 2) % HEIGHT)


def in_planes(seed):
    return lambda x, y: (picture(seed)(x, y)[0], *picture(seed)(x & ~1, y & ~1)[1:])


def outside_writes(frame):
    return {**twice(picture, frame), **twice(triangle, frame, 2)}


GL_TILES = {
    "argus_preview": lambda n: {0: picture(n), 1: picture(held(n) + SECOND), 3: picture(0, "RRR")},
    "argus_images": lambda n: {0: nv12(held(n))},
    "sink_nvmm": lambda n: {0: picture(held(n))},
    "sink_image": lambda n: {0: picture(n)},
    "sink_planes": lambda n: {0: nv12(n)},
    "stream_output": lambda n: {0: picture(n)},
    "stream_texture": lambda n: {**twice(lambda seed: upside_down(picture(seed)), n),
                                 2: lambda x, y: (0, 0, 0)},
    "stream_planes": lambda n: {0: in_planes(n)},
    "gbm_double": repainted,
    "gbm_triple": repainted,
    "dma_buf_formats": lambda n: {0: picture(n, "BGR"), 1: picture(n, "R00"), 2: picture(n, "RG0"),
                                  3: nv12(n)},
    "dma_buf_renderbuffer": lambda n: twice(with_marked_corner, n),
    "memory_objects": outside_writes,
    "hidden_writer": outside_writes,
    "render_to_texture": lambda n: dict.fromkeys((0, 1), upside_down(triangle(n, (0, 0, 0)))),
    "eight_samples": lambda n: {2: triangle(n, (0, 0, 0))},
    "describe": lambda n: {0: picture(n)},
}
CUDA_TILES = {
    "sink_cuda": lambda n: {0: picture(held(n))},
    "cuda_unpack": lambda n: {0: picture(n)},
    "cuda_late": lambda n: {0: picture(n)},
    "cuda_egl_image": lambda n: twice(picture, n),
    "cuda_legacy": lambda n: twice(triangle, n),
}
RUNTIME_TILES = {
    "cuda_buffer": lambda n: twice(triangle, n),
    "cuda_texture": lambda n: {0: picture(n)},
    "cuda_in_place": lambda n: {0: halves_exchanged(upside_down(picture(held(n))))},
    "cuda_worker": lambda n: {0: halves_exchanged(upside_down(picture(held(n))))},
    "cuda_read_only": lambda n: {0: upside_down(picture(held(n)))},
    "cuda_kept_pointer": lambda n: twice(triangle, n),
    "cuda_buffer_object": lambda n: twice(triangle, n),
}


def draw(folder, executable, name, **variables):
    run(executable, name, FRAMES, folder, LD_LIBRARY_PATH=STAND_IN, **variables)
    return [Image.open(folder / f"{frame}.ppm").convert("RGB") for frame in range(FRAMES)]


def is_near(color, wanted):
    """Within the rounding of a conversion from YUV."""
    return all(abs(got - value) <= (1.5 if isinstance(value, float) else 0)
               for got, value in zip(color, wanted))


def check_tiles(frames, tiles_of):
    for frame, image in enumerate(frames):
        assert image.size == (2 * WIDTH, 2 * HEIGHT)
        tiles = tiles_of(frame)
        for index, color in enumerate(image.getdata()):
            (row, y), (column, x) = (divmod(index // image.width, HEIGHT),
                                     divmod(index % image.width, WIDTH))
            tile = row * 2 + column
            wanted = tiles[tile](x, y) if tile in tiles else CLEARED
            assert wanted is None or is_near(color, wanted), (frame, tile, x, y, color, wanted)


def describe(**variables):
    lines = run("tegra-gl", "describe", 0, **variables).stdout.splitlines()
    return dict(line.split(": ", 1) for line in lines)


def test_every_program_is_checked():
    for executable, names in [("tegra-gl", {"nveglrenderer", *GL_TILES}),
                              ("tegra-cuda", set(CUDA_TILES)),
                              ("tegra-cudart-static", set(RUNTIME_TILES))]:
        assert set(run(executable, "--list", LD_LIBRARY_PATH=STAND_IN).stdout.split()) == names


@pytest.mark.parametrize("name", GL_TILES)
def test_gl_program(name, tmp_path):
    check_tiles(draw(tmp_path, "tegra-gl", name), GL_TILES[name])


@pytest.mark.parametrize("name", CUDA_TILES)
def test_cuda_driver_program(name, tmp_path):
    check_tiles(draw(tmp_path, "tegra-cuda", name), CUDA_TILES[name])


@pytest.mark.parametrize("name", RUNTIME_TILES)
@pytest.mark.parametrize("linkage, version", [("shared", 10), ("static", 11), ("static", 12)])
def test_cuda_runtime_program(name, linkage, version, tmp_path):
    check_tiles(draw(tmp_path, f"tegra-cudart-{linkage}", name, TEGRA_CUDART=version),
                RUNTIME_TILES[name])


def test_renderer_stretches_its_video(tmp_path):
    for frame, image in enumerate(draw(tmp_path, "tegra-gl", "nveglrenderer")):
        for x, y in (0, 0), (1, 0), (0, 1), (1, 1):
            assert is_near(image.getpixel((x * (image.width - 1), y * (image.height - 1))),
                           nv12(frame)(x * (WIDTH - 1), y * (HEIGHT - 1)))


@pytest.mark.parametrize("name", ["render_to_texture", "eight_samples"])
def test_edges_have_four_samples(name, tmp_path):
    reds = {red for red, _, _ in draw(tmp_path, "tegra-gl", name)[0].getdata()}
    assert reds == {0, 10, 20, 30, 40}


@pytest.mark.parametrize("name", run("tegra-rules", "--list").stdout.split())
def test_rule(name):
    assert run("tegra-rules", name, LD_LIBRARY_PATH=STAND_IN).stderr == ""


def test_strings_and_limits():
    driver, mesa = describe(LD_LIBRARY_PATH=STAND_IN), describe()
    for field in "vendor", "renderer", "version":
        assert "NVIDIA" in driver[field] and "stand-in" in driver[field]
    assert driver["samples"] == "8"
    extensions = set(driver["gl extensions"].split())
    assert extensions == set(driver["indexed extensions"].split())
    assert extensions >= {*mesa["gl extensions"].split(), "GL_EXT_multisampled_render_to_texture"}
    assert set(driver["egl extensions"].split()) >= {"EGL_KHR_stream", "EGL_EXT_buffer_age",
                                                     "EGL_EXT_image_dma_buf_import"}


def test_names_differ_from_mesas_unless_told():
    scrambled, mesa = describe(LD_LIBRARY_PATH=STAND_IN), describe()
    plain = describe(LD_LIBRARY_PATH=STAND_IN, TEGRA_SCRAMBLE=0)
    for field in "texture", "location":
        assert scrambled[field] != mesa[field] == plain[field]


def gpu_check(*arguments, **variables):
    return run(ROOT / "scripts/gpu-check", *arguments, JGFX_BUILD=BIN.parent, **variables)


def test_gpu_check_says_that_there_is_no_gpu(tmp_path):
    done = gpu_check(tmp_path / "out", status=2,
                     __EGL_VENDOR_LIBRARY_FILENAMES="/usr/share/glvnd/egl_vendor.d/50_mesa.json")
    assert "found no NVIDIA GPU" in done.stderr and "--stand-in" in done.stderr
    assert not (tmp_path / "out").exists()


def test_gpu_check_on_the_stand_in(tmp_path):
    names = ["scenario/blend_once", "tegra-gl/stream_texture", "tegra-cuda/cuda_legacy",
             "tegra-cudart-shared/cuda_kept_pointer-10", "tegra-cudart-static/cuda_in_place-11",
             "tegra-extensions/multiview", "timing/gpu-times"]
    done = gpu_check(tmp_path, "--stand-in", *(f"--only={name}" for name in names))
    assert [line.split()[:2] for line in done.stdout.splitlines()[2:-2]] == \
        [["ok", name] for name in names]
    assert (tmp_path / "table.txt").read_text() == done.stdout
    assert all((tmp_path / name / "capture.jgfx").exists() for name in names)


def test_gpu_check_reports_a_failing_case(tmp_path):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/broken.c").touch()
    (tmp_path / "fidelity").write_text("#!/bin/sh\necho 'FAIL  broken: 7 pixels differ'; exit 1\n")
    (tmp_path / "fidelity").chmod(0o755)
    done = gpu_check(tmp_path / "out", "--stand-in", "--acceptance", tmp_path, "--only=fidelity",
                     status=1)
    assert "7 pixels differ" in done.stdout and "0 passed, 1 failed" in done.stdout
