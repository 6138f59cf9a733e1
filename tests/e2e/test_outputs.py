"""--output writes the format that its extension names."""
import subprocess

import numpy
import pytest

from test_meshes import CORNERS, GEOMETRY, INSTANCED, PAST_END, RESTART
from tools import BIN, ROOT, ask, capture, environment, run
from true_values import ATTACHMENTS, TEXTURES, assert_same, read_exr, read_ply

PNG = b"\x89PNG"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    for program in "true_values", "known_scene", "meshes":
        capture(folder / program, "0", program)
    return folder


def write(folder, command, program, name, *options):
    path = folder / name
    assert ask(command, folder / program, *options, "--output", path)["output"] == str(path)
    return path


@pytest.mark.parametrize("name", TEXTURES)
def test_a_texture_as_npy(folder, name):
    path = write(folder, "texture", "true_values", "a.NPY", "--id", name)
    assert_same(numpy.load(path), TEXTURES[name])


@pytest.mark.parametrize("name, channels, kind", [
    (1, "RGBA", "f4"), (2, "RGBA", "f2"), (3, "RGB", "f4"), (4, "RG", "u4"), (5, "R", "f4"),
    (7, "Z", "f4")])
def test_a_texture_as_exr(folder, name, channels, kind):
    """One block of texture 3 compresses to exactly its own size."""
    image = read_exr(write(folder, "texture", "true_values", "a.Exr", "--id", name))
    expected = numpy.atleast_3d(TEXTURES[name]).astype(kind)
    assert sorted(image) == sorted(channels)
    assert_same(numpy.dstack([image[channel] for channel in channels]),
                expected / numpy.float32(255) if name == 1 else expected)


@pytest.mark.parametrize("attachment, channel", [("depth", "Z"), ("stencil", "stencil")])
def test_depth_and_stencil(folder, attachment, channel):
    npy, exr = (write(folder, "texture", "true_values", name, "--draw", 0, "--attachment",
                      attachment) for name in ("a.npy", "a.exr"))
    assert_same(numpy.load(npy), ATTACHMENTS[attachment])
    assert_same(read_exr(exr)[channel], ATTACHMENTS[attachment])


def test_flip_and_channels(folder):
    def load(*options):
        return numpy.load(write(folder, "texture", "true_values", "a.npy", "--id", 2, *options))

    assert_same(load("--flip", "--channel", "b"), TEXTURES[2][::-1, :, 2])
    assert_same(load("--opaque"), TEXTURES[2][..., :3])


def test_a_probe_and_an_overlay(folder):
    tint = numpy.load(write(folder, "probe", "known_scene", "a.npy", "--draw", 2, "--variable",
                            "tint * -8.0"))
    assert_same(tint[[0, -1], [0, -1]], numpy.array([[-8, -8, -1.6, -4], [0] * 4], "f4"))
    alpha = read_exr(write(folder, "overlay", "known_scene", "a.exr", "--draw", 2, "--alone"))["A"]
    assert_same(alpha > 0, tint[..., 0] != 0)


def test_a_buffer(folder):
    corners = numpy.array([-1, -1, 0, -1, -1, 1, 0, 1, 0.1, 2.5], "f4")
    for options, expected in [((), corners.view("u1")), (("--as", "short"), corners.view("i2")),
                              (("--as", "float", "--columns", 2), corners.reshape(5, 2))]:
        assert_same(numpy.load(write(folder, "buffer", "known_scene", "a.npy", "--id", 7,
                                     *options)), expected)
    for name in "a.vbo", "a.bin", "a":
        assert write(folder, "buffer", "known_scene", name, "--id", 7).read_bytes() == \
            corners.tobytes()


def test_a_mesh_leaves_out_restarts(folder):
    mesh = read_ply(write(folder, "mesh", "meshes", "a.PLY", "--draw", RESTART))
    assert mesh["vertex"][["x", "y", "z"]].tolist() == \
        [(*CORNERS[index], 0) for index in (2, 3, 4, 5, 2, 4, 3)]
    assert mesh["face"]["corners"].tolist() == [[0, 1, 2], [2, 1, 3], [4, 5, 6]]


def test_a_mesh_after_the_shader_has_its_outputs(folder):
    mesh = read_ply(write(folder, "mesh", "meshes", "a.ply", "--draw", INSTANCED, "--side=after"))
    assert mesh["vertex"][["x", "y", "z", "w", "ids_0", "ids_1"]].tolist() == [
        (CORNERS[index][0] + shift, CORNERS[index][1], 0, 1, index, instance)
        for instance, shift in enumerate((10, 10, 20, 20, 30)) for index in (1, 2, 3)]
    assert mesh["edge"].tolist()[:4] == [(0, 1), (1, 2), (2, 0), (3, 4)]


def test_a_mesh_has_normals_and_colors_for_viewers(folder):
    sample = ROOT / "captures/v1-es1-fixed-point.jgfx"
    draw = ask("calls", sample, "--draws")["calls"][-1]["draw"]
    normals = read_ply(write(folder, "mesh", sample, "a.ply", "--draw", draw))["vertex"]["nx"]
    assert normals.tolist() == pytest.approx([0.6, 0, 0], abs=1e-4)
    lit = write(folder, "mesh", sample, "a.ply", "--draw", draw, "--side", "after")
    vertices = read_ply(lit)["vertex"]
    assert 0 < vertices["red"].min() < 255
    for index, name in enumerate(["red", "green", "blue"]):
        assert_same(vertices[name], (255 * vertices[f"lit_color_{index}"]).round().astype("u1"))


def test_the_data_of_a_call(folder):
    calls = ask("calls", folder / "true_values")["calls"]
    upload = [call["call"] for call in calls if call["name"] == "glTexImage2D"][2]
    assert_same(numpy.load(write(folder, "data", "true_values", "a.npy", "--call", upload)),
                TEXTURES[3])
    calls = ask("calls", folder / "known_scene")["calls"]
    fill, = (call["call"] for call in calls if call["name"] == "glBufferData")
    array = numpy.load(write(folder, "data", "known_scene", "a.npy", "--call", fill))
    assert (array.dtype, array.view("f4")[-1]) == ("u1", 2.5)


def test_generated_points_and_vertices_past_the_end(folder):
    mesh = read_ply(write(folder, "mesh", "meshes", "a", "--draw", GEOMETRY, "--side=generated"))
    assert list(mesh) == ["vertex"]
    assert mesh["vertex"].tolist() == [(*corner, 0, 3) for corner in CORNERS[4:]]
    said = run("jgfx", "mesh", folder / "meshes", "--draw", PAST_END, "--output", folder / "a.ply")
    assert "no defined, finite position: 2 vertices" in said.stdout
    assert read_ply(folder / "a.ply")["vertex"][["x", "y"]].tolist() == [(1, 0)]


@pytest.mark.parametrize("name", ["a", "tmp.Ab3dEfG9hi", "frame.100", "a.PNG", "a.png.tmp"])
def test_names_that_still_get_a_png(folder, name):
    assert write(folder, "texture", "true_values", name, "--id", 1).read_bytes().startswith(PNG)


def test_raw_values_and_standard_output(folder):
    for options in ["--output", folder / "a.raw"], ["--raw", "--output", folder / "a.f32"]:
        ask("texture", folder / "true_values", "--id", 2, *options)
        assert options[-1].read_bytes() == TEXTURES[2].tobytes()
    assert subprocess.check_output([BIN / "jgfx", "texture", folder / "true_values", "--id", "1",
                                    "--output", "/dev/stdout"], env=environment()).startswith(PNG)


@pytest.mark.parametrize("words, said", [
    ("texture --output a.JPG", "makes no .jpg file here. End the name in .png or .exr or .npy"),
    ("texture --raw --output a.png", "with --raw"), ("overlay --output a.ply", "no .ply file"),
    ("probe --output a.tiff", "no .tiff file"), ("mesh --output a.obj", "End the name in .ply."),
    ("buffer --output a.exr", "End the name in .npy or .raw."),
    ("report --output a.html", "makes no .html file here. End the name in .zip."),
    ("trace --output a.json.gz", "End the name in .json."),
    ("trim --redact --sheet a.exr", "End the name in .png.")])
def test_an_extension_is_refused_before_any_work(tmp_path, words, said):
    command, *options = words.split()
    assert said in run("jgfx", command, "missing.jgfx", *options, status=2, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("words, said", [
    ("texture true_values --id 6 --output b.exr", "a float cannot hold the value"),
    ("texture true_values --id 2 --range 0,1 --output b.npy", "--range is for a PNG"),
    ("buffer known_scene --id 7 --as float --columns 3 --output b.npy", "whole rows of 12 bytes")])
def test_what_a_file_cannot_hold_is_refused(folder, words, said):
    assert said in run("jgfx", *words.split(), status=2, cwd=folder).stderr
    assert list(folder.glob("b.*")) == []
