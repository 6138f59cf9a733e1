"""Pipelines for tests/bugs/pipeline.c, each with one bug that `fixed` takes away.

A case is a function that gives the steps. Its decorator says what must be found: the code, the
severity, the line or the start of the call, and words of the message.
"""
E, W, P = "error", "warning", "performance"
VERTICES, FETCH, IMAGE, COMMAND, UPDATE, FRAMEBUFFER, STORAGE, ALL = \
    0x1, 0x8, 0x20, 0x40, 0x200, 0x400, 0x2000, 0xffffffff
HEAD = "#version 320 es\nprecision highp float; precision highp int; precision highp image2D; "
RESOURCES = ("layout(std430, binding = 0) buffer First { float first[]; }; "
             "layout(std430, binding = 1) buffer Second { float second[]; } other; "
             "layout(rgba8, binding = 0) writeonly uniform image2D result; "
             "layout(rgba8, binding = 1) readonly uniform image2D source; "
             "uniform highp sampler2D camera; ")
COVER = HEAD + "void main() { gl_Position = vec4(gl_VertexID / 2 * 4 - 1, " \
               "gl_VertexID % 2 * 4 - 1, 0, 1); }"
WHITE = HEAD + "out vec4 color; void main() { color = vec4(1); }"
BUGS, CORRECT = {}, {}


def bug(*expected):
    return lambda case: BUGS.setdefault(case.__name__, (case, *expected))


def correct(case):
    CORRECT[case.__name__] = case


def compute(*lines, size=(16, 1), groups=(1, 1), before="", resources=RESOURCES):
    """The lines are main's from line 3 on. They have t, the local index, and p, the global id."""
    text = (f"{HEAD}layout(local_size_x = {size[0]}, local_size_y = {size[1]}) in; {resources}"
            f"{before} void main() {{ int t = int(gl_LocalInvocationIndex); "
            "ivec2 p = ivec2(gl_GlobalInvocationID.xy);\n" + "\n".join(lines) + "\n}")
    return ["compute", text] + (["dispatch", *groups] if groups else [])


def fragment(*lines, before=""):
    return f"{HEAD}out vec4 color; {before} void main() {{\n" + "\n".join(lines) + "\n}"


def fill_image():
    return compute("imageStore(result, p, vec4(1));", size=(8, 8), groups=(4, 3))


@bug("missing_barrier", E, "glDispatchCompute", 'line 3 of program 4 reads "first" from buffer 1')
def storage_read_at_once(fixed):
    return compute("first[t] = 2.0;") + ["barrier", STORAGE] * fixed + \
        compute("other.second[t] = first[t];")


@bug("missing_barrier", E, "glDrawArrays", "lacks the bit for this use, so a GPU may give the old "
     "contents. Call glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT)")
def bit_of_the_writer(fixed):
    return fill_image() + ["barrier", FETCH if fixed else IMAGE, "draw", COVER, fragment(
        "color = texture(made, vec2(0.5));", before="layout(binding = 1) uniform sampler2D made;")]


@bug("missing_barrier", E, "glDrawArrays", "GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT")
def vertices_from_a_shader(fixed):
    vertex = COVER.replace("void", "layout(location = 0) in float w; void")
    vertex = vertex.replace("0, 1)", "0, w)")
    return compute("first[t] = 1.0;") + ["barrier", VERTICES if fixed else STORAGE,
                                         "vertices", 0, "draw", vertex, WHITE]


@bug("missing_barrier", E, "glDispatchComputeIndirect", "GL_COMMAND_BARRIER_BIT")
def counts_from_a_shader(fixed):
    return compute("counts[t] = 1u;", resources="layout(binding = 0, std430) buffer B { uint "
                   "counts[]; };") + ["barrier", COMMAND] * fixed + \
        compute("other.second[t] = 0.0;", groups=None) + ["indirect", 0]


@bug("missing_barrier", E, "glMapBufferRange", "GL_BUFFER_UPDATE_BARRIER_BIT")
def mapped_at_once(fixed):
    return compute("first[t] = 2.0;") + ["barrier", UPDATE] * fixed + ["map", 0]


@bug("missing_barrier", E, "glReadPixels", "GL_FRAMEBUFFER_BARRIER_BIT")
def pixels_read_at_once(fixed):
    return fill_image() + ["barrier", FRAMEBUFFER if fixed else FETCH, "read"]


@bug("partial_dispatch", E, 3, "leaves 2 of the 32 columns of texture 1 unwritten")
def pairs_of_texels_rounded_down(fixed):
    return compute("for (int i = 0; i < 2; i++) if (2 * p.x + i < 32) "
                   "imageStore(result, ivec2(2 * p.x + i, 23 - p.y), vec4(1));",
                   size=(5, 8), groups=(3 + fixed, 3))


@bug("partial_dispatch", W, 3, "leaves 16 of the 32 columns")
def groups_for_another_local_size(fixed):
    return compute("imageStore(result, p, vec4(1));", size=(4, 8), groups=(8 if fixed else 4, 3))


@bug("partial_dispatch", E, 3, "leaves 18 of the 768 texels")
def one_row_of_invocations(fixed):
    return compute("if (p.x < 768) imageStore(result, ivec2(p.x % 32, p.x / 32), vec4(1));",
                   size=(50, 1), groups=(15 + fixed, 1))


@bug("shared_race", E, 5, "invocation 0,0,0 reads shared tile[0][1], and invocation 1,0,0 writes "
     "it on line 3")
def transposed_tile(fixed):
    return compute("tile[t / 4][t % 4] = first[t];",
                   "barrier();" * fixed + "memoryBarrierShared();",
                   "other.second[t] = tile[t % 4][(t / 4 + 1) % 4];",
                   before="shared float tile[4][4];")


@bug("shared_race", E, 5, "reads shared scan[0], and invocation 0,0,0 writes it on line 6")
def scan_overwrites_what_is_read(fixed):
    return compute("scan[t] = first[t];", "for (int k = 1; k < 16; k *= 2) { barrier();",
                   "float left = t >= k ? scan[t - k] : 0.0;" + "barrier();" * fixed,
                   "scan[t] += left; }", before="shared float scan[gl_WorkGroupSize.x];")


@bug("shared_race", E, 4, "Use an atomic function")
def count_in_the_last_group_only(fixed):
    return compute("if (t == 0) count = 0; barrier();",
                   "if (p.x > 620) " + ("atomicAdd(count, 1);" if fixed else "count++;"),
                   groups=(40, 1), before="shared int count;")


@bug("shared_race", E, 5, "invocation 0,0,0 reads shared peak, and invocation ")
def peak_read_too_early(fixed):
    return compute("if (t == 0) peak = 0; barrier();", "atomicMax(peak, t);" + "barrier();" * fixed,
                   "first[t] = float(peak);", before="shared int peak;")


@bug("shared_race", E, 2, "shared cells[1].color")
def race_inside_a_function(fixed):
    return compute("cells[t].color = vec4(t); cells[t].weight = 1.0;", "barrier();" * fixed,
                   "first[t] = next(t);",
                   before="struct Cell { vec4 color; float weight; }; shared Cell cells[16]; "
                          "float next(int i) { return cells[(i + 1) % 16].color.g; }")


@bug("unwritten_shared", E, 4, "invocation 8,0,0 reads shared bins[16], which nothing has written")
def half_of_a_histogram_cleared(fixed):
    return compute("bins[t] = 0u;" + "bins[t + 16] = 0u;" * fixed + "barrier();",
                   "atomicAdd(bins[t * 2], 1u);", before="shared uint bins[32];")


@bug("unwritten_shared", E, 4, "shared sums[0]")
def sum_without_a_start(fixed):
    return compute("sums[t] = 0.0;" * fixed, "sums[t] = sums[t] + first[t];",
                   before="shared float sums[16];")


@bug("out_of_bounds", E, 3, "index 256, but `other.second` has 256 elements in the buffer")
def past_a_buffer(fixed):
    return compute(f"first[p.x] = other.second[p.x + {int(not fixed)}];", groups=(16, 1))


@bug("out_of_bounds", E, 3, "invocation 256,0,0 uses index 256, but `wide` has 256 elements in")
def block_larger_than_its_buffer(fixed):
    return compute("wide[p.x] = 0.0;", groups=(16 if fixed else 17, 1),
                   resources="layout(std430, binding = 0) buffer B { float wide[1024]; };")


@bug("out_of_bounds", W, 3, "invocation 0,0,0 gives imageLoad the texel -1,0, but "
     "`source` is 32x24")
def filter_past_an_edge(fixed):
    place = "max(p - ivec2(1, 0), 0)" if fixed else "p - ivec2(1, 0)"
    return compute(f"imageStore(result, p, imageLoad(source, {place}));",
                   size=(8, 8), groups=(4, 3))


@bug("out_of_bounds", P, 3, "the last workgroups, which stick out")
def groups_that_stick_out(fixed):
    return compute("if (p.y < 24) " * fixed + "imageStore(result, p, vec4(1));", size=(16, 16),
                   groups=(2, 2))


@bug("out_of_bounds", W, 3, "pixel 0,0 gives texelFetchOffset the texel 0,24")
def fetch_in_a_fragment_shader(fixed):
    return ["draw", COVER, fragment(
        f"color = texelFetchOffset(camera, ivec2(gl_FragCoord), 0, ivec2(0, {int(not fixed)}));",
        before="uniform sampler2D camera;")]


@bug("out_of_bounds", E, 3, "vertex 2 uses index 3, but `xs` has 3 elements")
def array_in_a_vertex_shader(fixed):
    return ["draw", HEAD + "const float xs[] = float[](-1.0, -1.0, 3.0); void main() {\n"
            f"float x = xs[gl_VertexID + {int(not fixed)} * (gl_VertexID / 2)];\n"
            "gl_Position = vec4(min(x, 0.0) + float(gl_VertexID / 2), gl_VertexID % 2, 0, 1); }",
            WHITE]


@bug("nan_origin", E, 5, "`normalize(way)` makes a NaN of numbers for invocation 3,0,0, and it "
     "goes out on line 6. That happens in 1 of 16 invocations")
def nan_after_a_harmless_one(fixed):
    return compute("float root = sqrt(-first[t]), kept = first[t] < 0.0 ? root : 2.0;",
                   f"vec2 way = vec2(t - 3, {int(fixed)}) * first[t];", "way = normalize(way);",
                   "other.second[t] = way.x * kept;")


@bug("nan_origin", E, 4, "`mean /= count` makes a NaN")
def mean_of_nothing(fixed):
    return compute("float mean = first[t] - 1.0, count = mean" + " + 1.0" * fixed + ";",
                   "mean /= count;", "means[t] = mean; barrier();",
                   "other.second[t] = 2.0 * means[15 - t];", before="shared float means[16];")


@bug("nan_origin", E, 4, "it goes out on line 5")
def nan_in_a_stored_struct(fixed):
    return compute("Point point = points[t];",
                   f"point.speed = normalize(point.place - {1 + fixed}.0);", "points[t] = point;",
                   resources="struct Point { vec2 place, speed; int age; }; "
                             "layout(std430, binding = 0) buffer B { Point points[]; };")


@correct
def members_that_do_not_meet():
    block = "layout(std430, binding = 0) buffer B { float sum; vec4 parts[8]; float rest[]; } b;"
    return compute("if (t == 0) b.sum = b.parts[t].x;", resources=block) + \
        compute("b.rest[t] = b.parts[t / 2].y + float(b.rest.length());", resources=block) + \
        ["map", 16]


@correct
def atomics_in_a_row():
    return 2 * compute("atomicAdd(bins[t], 1u);",
                       resources="layout(std430, binding = 0) buffer B { uint bins[]; };")


@correct
def tiles():
    return compute("imageStore(result, p + corner, vec4(1));", size=(8, 8), groups=None,
                   before="uniform ivec2 corner;") + \
        ["dispatch", 2, 3, "set", "corner", 16, 0, "dispatch", 2, 3]


@correct
def region_of_interest():
    return compute("if (all(lessThan(p, size))) imageStore(result, p, vec4(1));", size=(8, 8),
                   groups=None, before="uniform ivec2 size;") + \
        ["set", "size", 24, 14, "dispatch", 3, 2]


@correct
def loop_over_the_image():
    return compute("for (int i = t; i < 32 * 24; i += 16)",
                   "imageStore(result, ivec2(i % 32, i / 32), vec4(1));")


@correct
def one_value_from_everyone():
    return compute("limit = 4; if (t < limit) found = true; parts[t / 4][t % 4] = 1.0; barrier();",
                   "first[t] = found ? parts[t % 4].y : 0.0;",
                   before="shared int limit; shared bool found; shared vec4 parts[4];")


@correct
def reads_beside_atomic_functions():
    return compute("if (t == 0) { sum = 0; peak = 99; } barrier();",
                   "atomicMax(peak, t); first[t] = float(peak);",
                   "int seen = sum, was; do was = seen;",
                   "while ((seen = atomicCompSwap(sum, was, was + t)) != was);",
                   before="shared int sum, peak;")


@correct
def nans_that_are_dropped():
    return ["draw", COVER, fragment("color = vec4(sqrt(gl_FragCoord.x - 16.0));",
                                    "if (gl_FragCoord.x < 8.0) discard;",
                                    "if (gl_FragCoord.x < 16.0) color = vec4(0);")]


@correct
def state_carried_to_the_next_frame():
    return compute("first[t] += 1.0;") + ["barrier", VERTICES, "swap", "dispatch", 1, 1]
