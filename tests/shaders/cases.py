"""Shaders that Mesa rejects. «A¦B» is A as the program wrote it and B in the valid twin.

`fixes` lists every notice that is due, as the stage's initial, the line, and words of its message.
Run with a folder, this writes the cases there as seeds for the fuzzer.
"""
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Tuple

PLACE = "gl_Position = vec4(position, 0, 1); uv = position * 0.5 + 0.5;"
ES3 = "#version 300 es\n"
HIGH = "precision highp float;\n"


def vertex(declarations="", body="", head=ES3):
    """Its declarations are on line 3, given a head of one line."""
    inputs = ("in vec2 position; out vec2 uv;" if "#version" in head
              else "attribute vec2 position; varying vec2 uv;")
    return f"{head}{inputs}\n{declarations}\nvoid main() {{ {PLACE} {body} }}\n"


def fragment(declarations="", body="color = vec4(uv, 0, 1);", head=ES3):
    """Its declarations are on line 4, given a head of one line."""
    inputs = ("in vec2 uv; out vec4 color;" if "#version" in head
              else "varying vec2 uv;")
    return f"{head}{HIGH}{inputs}\n{declarations}\nvoid main() {{ {body} }}\n"


OLD = "// version 100\n"
OLD_VERTEX = vertex(head=OLD)


@dataclass
class Case:
    fixes: Tuple[str, ...]
    fragment: str = fragment()
    vertex: str = vertex()
    way: Tuple[str, ...] = ()
    adds_lines: bool = False

    def written(self, stage):
        return re.sub("«(.*?)¦(.*?)»", r"\1", getattr(self, stage), flags=re.S)

    def twin(self, stage):
        return re.sub("«(.*?)¦(.*?)»", r"\2", getattr(self, stage), flags=re.S)


RESERVED_VERTEX = f"""{ES3}in vec2 position; in vec2 «sample¦sample_twin»;
out vec2 uv; out vec2 «patch¦patch_twin»;
void main() {{ {PLACE} «patch = sample¦patch_twin = sample_twin» * 2.0 - 1.0; }}
"""
RESERVED_FRAGMENT = fragment("in vec2 «patch¦patch_twin»;",
                             "color = vec4(«patch¦patch_twin», uv);")
RESERVED_FIXES = ("v2 sample became", "v3 patch became", "f4 patch became")
INITIALIZED = fragment("uniform float kept «= 0.75¦»;«¦// initial float kept = 0.75»",
                       "color = vec4(uv, kept, 1);")

CASES = {
    "argus_qualifier_order": Case(("v2 \"in layout\"",), vertex=f"""{ES3}\
«in layout(location = 3)¦layout(location = 3) in» vec2 position; out vec2 uv;
void main() {{ {PLACE} }}\0"""),
    "other_qualifier_orders": Case(
        ("v3 \"highp out flat\"", "f4 \"in flat\"", "f5 \"mediump uniform\"", "f6 \"highp in\""),
        fragment("«in flat¦flat in» float a;\n«mediump uniform¦uniform mediump» float b;\n"
                 "float f(«highp in¦in highp» float x) { return x; }",
                 "color = vec4(uv, f(a * b), 1);"),
        vertex("«highp out flat¦flat out highp» float a;", "a = position.x;")),
    "qualifiers_from_macros": Case(("f4 with ##", "f5 \"in flat\""), fragment(
        "#define INPUT(name) «in flat float name##_x¦flat in float a_x»\nINPUT(a);",
        "color = vec4(uv, a_x, 1);"), vertex("flat out float a_x;", "a_x = 0.5;")),
    "late_extension": Case(("f4 moved above",), fragment(
        "«#extension GL_OES_standard_derivatives : enable¦»",
        "gl_FragColor = vec4(uv, dFdx(uv.x * uv.x) * 9.0, 1);",
        "«¦#extension GL_OES_standard_derivatives : enable»\n"), OLD_VERTEX, adds_lines=True),
    "late_extension_after_version": Case(("f4 moved above",), fragment(
        "«#extension GL_EXT_blend_func_extended : enable¦»"), adds_lines=True),
    "unused_required_extension": Case(("f2 GL_NV_gpu_shader5 is no longer",), fragment(
        head=ES3 + "«#extension GL_NV_gpu_shader5 : require¦»\n"
                   "#extension GL_EXT_blend_func_extended : require\n")),
    "uniform_precision": Case(
        ("f4 b became highp", "v3 c became highp", "f5 S.m became highp"),
        fragment("uniform mediump float a, «b¦unused; uniform highp float b; uniform mediump "
                 "float z», d; uniform float c;\nstruct S { «lowp¦highp» float m; }; uniform S s;",
                 "color = vec4(uv * a * d, b * c * s.m, 1);"),
        vertex("uniform float b; uniform «lowp¦highp» float c; struct S { float m; }; uniform S s;",
               "uv += b * c * s.m;")),
    "default_int_precision": Case(
        ("f4 n became highp",),
        fragment("uniform «¦highp» int n;", "color = vec4(uv / float(n), 0, 1);"),
        vertex("uniform int n;", "uv *= float(n);")),
    "versions_300_and_310": Case(("v1 version 300 became 310",), fragment(head="#version 310 es\n"),
                                 vertex("#if __VERSION__ == «300¦310»\n#define K 0.5\n#endif",
                                        "uv *= K;", "#version «300¦310» es\n")),
    "versions_100_and_300": Case(
        ("f1 version 100 became 300", "f2 varying became in", "f3 gl_FragColor became"),
        f"«¦{ES3}»{HIGH}«varying¦out vec4 c; in» vec2 uv; uniform sampler2D image;\n"
        "void main() { «gl_FragColor = texture2D¦c = texture»(image, uv); }", adds_lines=True),
    "interpolation": Case(
        ("v3 a is now flat", "v4 c is no longer flat", "v4 n is now flat"),
        fragment("flat in float a; in float b, c; flat in int n;",
                 "color = vec4(a + b, c, float(n) / 4.0, 1);"),
        vertex("«out float a,¦flat out float a; out float» b;\n«flat¦» out float c; "
               "«¦flat» out int n;", "a = uv.y / 2.0; b = uv.x / 2.0; c = uv.y; n = 2;")),
    "invariance_300": Case(
        ("f4 a is no longer invariant", "f5 pragma"),
        fragment("«invariant¦» in float a;\n«#pragma STDGL invariant(all)¦»",
                 "color = vec4(uv, a, 1);"),
        vertex("invariant out float a;", "a = uv.y;")),
    "invariance_100": Case(
        ("v3 uv is no longer invariant",),
        fragment("invariant varying float a;", "gl_FragColor = vec4(uv, a, 1);", OLD),
        vertex("«invariant uv;¦» invariant varying float a;", "a = uv.y;", OLD)),
    "legacy_words": Case(
        ("v2 attribute became in", "v2 varying became out", "f3 varying", "f4 gl_FragColor"),
        f"{ES3}{HIGH}«varying¦out vec4 c; in» vec2 uv; uniform sampler2D image;\n"
        "void main() { «gl_FragColor¦c» = texture2D(image, uv); } // gl_FragColor",
        f"{ES3}«attribute¦in» vec2 position; «varying¦out» vec2 uv;\nvoid main() {{ {PLACE} }}"),
    "frag_data": Case(("f4 gl_FragData became",), f"{ES3}{HIGH}in vec2 uv; «¦out vec4 c;»\n"
                      "void main() { «gl_FragData[1] = vec4(1); gl_FragData[0]¦c» = uv.xyxy; }"),
    "declared_frag_color": Case(("f3 gl_FragColor became",), f"{ES3}{HIGH}in vec2 uv; out vec4 "
                                "«gl_FragColor¦c»;\nvoid main() { «gl_FragColor¦c» = uv.xyxy; }"),
    "conversions_100": Case(("f5 implicit conversion",), fragment(
        "uniform int n; uniform sampler2D image;",
        "float a = «1¦1.0»; for (int i = 0; i < 3; i++) a *= «i / 2 + 1¦float(i / 2 + 1)»;"
        "gl_FragColor = vec4(pow(uv, vec2(2)) * «n¦float(n)» / «3¦3.0», max(«0¦0.0», a / «4¦4.0»),"
        "1) + texture2D(image, uv, «0¦0.0») / «4¦4.0»;", OLD), OLD_VERTEX),
    "conversions_300": Case(("f5 implicit conversion",), fragment("""\
uniform sampler2D image; struct S { float x; int y; };
float half_of(float x) { return x / «2¦2.0»; } int half_of(int x) { return x / 2; }
float one() { return«-¦ -»«1¦1.0» + «2¦2.0»; } float scale(vec2 v, float k) { return v.y * k; }
#define TWICE(x) ((x) * 2)
#define COUNT 010""", """
S s = S(«1¦1.0», 5); float w[2] = float[](«1¦1.0», 0.5); uint bits = «3¦3u»;
vec2 at = uv * «textureSize(image, 0)¦vec2(textureSize(image, 0))»;
float k = uv.x > «0¦0.0» ? «half_of(s.y)¦2.0» : half_of(s.x);
k += «TWICE(uv.y)¦uv.y * 2.0» + «TWICE(s.y) / 3¦3.0» + «(bits & 1)¦1.0»;
mat2 m = mat2(1) * «2¦2.0»; vec2 p = m * «ivec2(at)¦vec2(ivec2(at))»;
color = vec4(k / «COUNT¦8.0», clamp(p.x / «16¦16.0», «0, 1¦0.0, 1.0»),
             scale(uv, «1¦1.0») * one() * w[1] * mix(«0, 2¦0.0, 2.0», uv.x), 1);""")),
    "version_as_a_number": Case(("f5 implicit conversion",), fragment(
        "", "color = vec4(uv, «__VERSION__¦300.0» / 400.0, 1);")),
    "global_initializers": Case(
        ("f5 a, whose", "f5 b, whose", "f6 w, whose", "f7 d, whose", "f9 late, whose"),
        f"""{ES3}{HIGH}in vec2 uv; out vec4 color; uniform float u;
const float fine = sin(0.5); float plain = 0.25;
«const float a = u * fine, b = a + uv.x, two = 2.0, n = two;¦const float n = 2.0;»
«float w[] = float[](b, plain);¦» float get();
void main() {{ «const float d = w[0] / n;¦float a = u * fine, b = a + uv.x, d = b / n;»
color = vec4(d, «w[1]¦plain», get(), 1); }}
«float late = uv.y;¦» float get() {{ return «late¦uv.y»; }}"""),
    "uniform_initializers": Case(
        ("v3 kept_turn gets", "f5 kept gets", "f5 zeroed gets", "f6 kept_tint gets",
         "f6 changed gets", "f7 kept_list gets", "f7 kept_count gets"),
        fragment("""const float base = 0.25;
uniform float kept «= base * 3¦», zeroed «= 0.5¦»;
uniform vec3 kept_tint «= normalize(vec3(0, 2, 0)) * base¦»; uniform float changed «= 1.0¦»;
uniform float kept_list[«] = float[](0.5, 0.125)¦2]»; uniform int kept_count «= 7 / 2¦»;«¦
// initial float kept = 0.75
// initial vec3 kept_tint = 0 0.25 0
// initial int kept_count = 3
// initial float kept_list[0] = 0.5
// initial float kept_list[1] = 0.125»""",
                 "color = vec4(vec3(uv * kept, zeroed + changed * kept_list[0]) "
                 "+ kept_tint + kept_list[1] / float(kept_count), 1);"),
        vertex("uniform mat2 kept_turn «= mat2(0.5, 0.25, 0, 1)¦»;"
               "«¦// initial mat2 kept_turn = 0.5 0.25 0 1»", "uv = kept_turn * uv;")),
    "struct_initializer": Case(("f5 kept gets",), fragment("""\
struct Light { bool is_on; float level; };
uniform Light kept «= Light(true, 0.5)¦»;«¦
// initial bool kept.is_on = 1
// initial float kept.level = 0.5»""", "color = vec4(uv, kept.is_on ? kept.level : 0.0, 1);")),
    "later_features_in_100": Case(
        ("v1 version 100 became 300", "v2 attribute", "v2 varying", "f1 version 100 became 300",
         "f3 varying", "f5 gl_FragColor"),
        fragment("", "gl_FragColor = vec4(uv, «float(7 % 4)¦3.0» / 4.0, 1);", OLD), OLD_VERTEX,
        adds_lines=True),
    "default_precisions": Case(
        ("f2 float got", "f3 sampler3D got", "f4 isampler2D got", "f4 sampler2DShadow got"),
        f"""{ES3}«¦precision highp float;» in vec2 uv; out vec4 color;
uniform «¦highp» sampler3D a; uniform lowp sampler2DArray b;
uniform «¦highp» isampler2D c; uniform «¦highp» sampler2DShadow d;
void main() {{ color = vec4(uv, 0, 1); }}"""),
    "sampler_index": Case(("f5 variable index",), fragment(
        "const int N = 2; uniform sampler2D images[N + 1]; uniform int n;",
        "color = «texture(images[n], texture(images[n - 1], uv).xy)"
        "¦texture(images[2], texture(images[1], uv).xy) * float(n - 1)»;")),
    "sampler_index_in_loop": Case(("f5 variable index",), fragment(
        "struct L { sampler2D maps[2]; }; uniform L l;",
        "color = vec4(0); «for (int i = 0; i < 2; i++) color += texture(l.maps[i], uv) / 2.0;"
        "¦color += texture(l.maps[0], uv) / 2.0; color += texture(l.maps[1], uv) / 2.0;»")),
    "undefined_macros": Case(("f6 FANCY counts as 0", "f8 LEVEL counts as 0"), fragment("""\
#define QUALITY (LEVEL + 1)
#if defined(ABSENT) && ABSENT > 1
#elif «FANCY¦0»
#error fancy
#elif «QUALITY¦1» == 1
#define BLUE 0.5
#endif""", "color = vec4(uv, BLUE, 1);")),
    "text_after_directives": Case(("f5 after #else", "f6 after #endif"), fragment(
        "#ifdef GL_ES\n#else «GL_ES¦»\n#endif «GL_ES /* of\n it */ !¦»")),
    "reserved_names": Case(RESERVED_FIXES, RESERVED_FRAGMENT, RESERVED_VERTEX),
    "reserved_uniforms": Case(
        ("f4 filter became", "f4 input became", "f5 round became", "f6 half became"), fragment(
            "uniform float «filter¦filter_twin»[2]; uniform sampler2D «input¦input_twin»;\n"
            "float «round¦r»(float x) { return x / 2.0; }",
            "float «half¦h» = «round(filter¦r(filter_twin»[1]), buffer = 0.5; «half¦h» *= buffer;"
            "color = texture(«input¦input_twin», uv) + «half¦h»;")),
    "sample_as_name_and_qualifier": Case(
        ("f5 sample became",),
        fragment("sample in float a;", "float «sample¦s» = a; color = vec4(uv, «sample¦s», 1);",
                 "#version 320 es\n"), vertex("sample out float a;", "a = uv.y;",
                                              "#version 320 es\n")),
    "desktop_330": Case(
        ("v1 #version 330 became", "f1 #version 330 became", "f6 implicit conversion"),
        "#version «330 core¦320 es»\n#if«ndef GL_ES¦ 1»\n«#define highp¦precision highp float;»\n"
        "in vec2 uv; out vec4 color; uniform «¦highp» sampler2D image;\n#endif\n"
        "void main() { color = texture(image, uv / «2¦2.0»); }",
        vertex(head="#version «330¦320 es»\n")),
    "desktop_120": Case(
        ("v1 #version 120", "v2 attribute", "v2 varying", "f1 #version 120", "f2 varying",
         "f3 gl_FragColor"),
        "«#version 120¦precision highp float;»\nvarying vec2 uv;\n"
        "void main() { gl_FragColor = vec4(uv, 0, 1); }",
        OLD_VERTEX.replace(OLD, "«#version 120¦»\n")),
    "saved_on_windows": Case(
        ("f1 byte order mark", "f6 sample became", "f7 implicit"),
        "«\ufeff¦»" + fragment(
            "// a comment that \\\nfloat goes_on = 1;\nfloat «sam\\\nple¦s» = «1¦1.0»;",
            "color = vec4(uv, «sample¦s», 1);").replace("\n", "\r\n")),
    "deleted_shaders": Case(RESERVED_FIXES, RESERVED_FRAGMENT, RESERVED_VERTEX, ("deleted",)),
    "bound_attribute": Case(RESERVED_FIXES + ("f4 kept gets",), fragment(
        "in vec2 «patch¦patch_twin»; uniform float kept «= 0.75¦»;«¦// initial float kept = 0.75»",
        "color = vec4(«patch¦patch_twin», kept, 1);"), RESERVED_VERTEX, ("bound", "sample")),
    "feedback": Case(RESERVED_FIXES, RESERVED_FRAGMENT, RESERVED_VERTEX, ("feedback", "patch")),
    "separable": Case(
        ("v3 sample became", "f4 kept gets"), INITIALIZED.replace("300", "310"),
        vertex("in vec2 «sample¦sample_twin»;", "uv *= «sample¦sample_twin»;",
               "#version 310 es\n").replace("310", "320"), ("separable",)),
    "external_without_essl3": Case(("f5 samplerExternalOES became",), fragment(
        "uniform samplerExternalOES camera;", "color = texture(camera, uv);",
        ES3 + "#extension GL_OES_EGL_image_external«¦_essl3» : require\n")),
    "external_size": Case(("f5 samplerExternalOES became",), fragment(
        "uniform samplerExternalOES cameras[2]; uniform sampler2D plain;",
        "color = texture(cameras[1], uv) * texture(plain, uv) * "
        "vec4(vec2(«textureSize(cameras[0], 0)¦textureSize(cameras[0], 0).x, 3») / 5.0, 1, 1);",
        ES3 + "#extension GL_OES_EGL_image_external_essl3 : require\n")),
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, case in CASES.items():
        seed = case.written("vertex") + "\f" + case.written("fragment")
        (folder / name).write_bytes(seed.encode())
