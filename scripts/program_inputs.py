"""The files that the programs of real_programs.py read, by name."""
INPUTS = {
    "weston.ini": "[autolaunch]\npath=/usr/bin/weston-simple-shm\n",
    "game/conf.lua": """
function love.conf(settings)
  settings.window = {width = 320, height = 240, vsync = 0}
  for _, name in ipairs {"audio", "sound", "joystick"} do settings.modules[name] = false end
end
""",
    # A canvas that is never cleared, seen through a stencil and a shader, and text.
    "game/main.lua": """
local graphics, frame = love.graphics, 0
local trail = graphics.newCanvas(160, 160)
local invert = graphics.newShader [[
  vec4 effect(vec4 tint, Image image, vec2 at, vec2 _) { return Texel(image, at).gbra * tint; }]]
function love.draw()
  frame = frame + 1
  trail:renderTo(function()
    graphics.setColor(frame % 40 / 40, 0.8, 0.3)
    graphics.circle("fill", 80 + frame / 2 * math.cos(frame), 80 + frame / 2 * math.sin(frame), 5)
  end)
  graphics.setColor(1, 1, 1)
  graphics.stencil(function() graphics.rectangle("fill", 70, 50, 180, 140, 30) end)
  graphics.push("all")
  graphics.setStencilTest("equal", 1)
  graphics.setShader(invert)
  graphics.draw(trail, 160, 120, frame / 30, 1.6, 1.6, 80, 80)
  graphics.pop()
  graphics.print(frame, 10, 10)
end
""",
    "scene.qml": """
import QtQuick 2.15
import QtQuick.Window 2.15
Window {
    id: root
    property int frame: 0
    visible: true; width: 320; height: 240; color: "darkslategray"
    onFrameSwapped: frame++
    Rectangle {
        x: 90; y: 50; width: 140; height: 140; radius: 24; color: "gold"
        layer.enabled: true; clip: true; rotation: root.frame * 3
        Text { text: root.frame; font.pixelSize: 40; anchors.centerIn: parent }
    }
}
""",
    "arm.xml": """
<mujoco model="arm over a mirror">
  <visual><quality offsamples="0" shadowsize="512"/></visual>
  <asset>
    <texture builtin="gradient" type="skybox" width="32" height="32" rgb1=".5 .6 .9" rgb2="0 0 .1"/>
    <texture builtin="checker" type="2d" name="tiles" width="64" height="64" rgb1=".7 .7 .6"
             rgb2=".2 .25 .3"/>
    <material name="floor" texture="tiles" texrepeat="5 5" reflectance=".25"/>
  </asset>
  <worldbody>
    <light pos=".5 -1 3.5" dir="-.1 .25 -1"/>
    <geom type="plane" material="floor" size="1.4 1.4 .1"/>
    <body name="shoulder" pos="0 0 .7">
      <joint axis="0 1 0"/>
      <geom type="capsule" size=".04" fromto="0 0 0 .3 0 0" rgba=".9 .6 .1 1"/>
      <body name="elbow" pos=".3 0 0">
        <joint axis="0 1 0"/>
        <geom type="box" size=".13 .04 .06" pos=".13 0 0" rgba=".1 .7 .5 1"/>
      </body>
    </body>
    <body name="glass ball" pos="-.45 .3 .9">
      <freejoint/>
      <geom type="sphere" size=".16" rgba=".9 .1 .2 .55"/>
    </body>
  </worldbody>
</mujoco>
""",
    "camera.py": """
import cv2, numpy
cv2.namedWindow("camera", cv2.WINDOW_OPENGL)
cv2.resizeWindow("camera", 320, 240)
for frame in range(150):
    picture = numpy.zeros((240, 320, 3), numpy.uint8)
    picture[:] = (frame, 70, 140)
    cv2.circle(picture, (2 * frame, 120), 40, (255, 255, 255), 4)
    cv2.imshow("camera", picture)
    cv2.waitKey(10)
""",
    # Points, triangles and lines.
    "cloud.py": """
import numpy, open3d
from open3d import geometry
points = open3d.utility.Vector3dVector(numpy.random.default_rng(7).random((5000, 3)))
cloud = geometry.PointCloud(points)
cloud.colors = points
viewer = open3d.visualization.Visualizer()
viewer.create_window("cloud", 320, 240)
viewer.add_geometry(cloud)
viewer.add_geometry(geometry.TriangleMesh.create_coordinate_frame())
viewer.add_geometry(geometry.LineSet.create_from_axis_aligned_bounding_box(
    cloud.get_axis_aligned_bounding_box()))
for frame in range(150):
    viewer.update_geometry(cloud.translate((0.002, 0, 0)))
    viewer.get_view_control().rotate(3, 2)
    viewer.poll_events()
    viewer.update_renderer()
""",
    "topics.py": """
import itertools, math, rospy
from geometry_msgs.msg import Point, Point32, Pose, Quaternion, Vector3
from sensor_msgs.msg import PointCloud
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker
rospy.init_node("topics", disable_rosout=True, disable_signals=True)
waves = rospy.Publisher("waves", PointCloud, queue_size=1)
labels = rospy.Publisher("labels", Marker, queue_size=2)
header = Header(frame_id="world")
grid = [(x / 10, y / 10) for x in range(-20, 20) for y in range(-20, 20)]
for tick in itertools.count():
    waves.publish(header=header, points=[
        Point32(x, y, 0.4 * math.cos(3 * math.hypot(x, y) - tick / 4)) for x, y in grid])
    for shape, height in (Marker.SPHERE, 1.2), (Marker.TEXT_VIEW_FACING, 2):
        labels.publish(header=header, id=shape, type=shape, text=f"tick {tick}",
                       pose=Pose(Point(z=height), Quaternion(w=1)), scale=Vector3(.6, .6, .6),
                       color=ColorRGBA(1, .3, 0, .8))
    rospy.sleep(0.2)
""",
    "view.rviz": """
Window Geometry: {X: 0, Y: 0, Width: 480, Height: 400, Hide Left Dock: true, Hide Right Dock: true}
Visualization Manager:
  Global Options: {Frame Rate: 30, Fixed Frame: world}
  Views:
    Current: {Class: rviz/Orbit, Yaw: 0.7, Pitch: 0.55, Distance: 7.5}
  Displays:
    - {Name: floor, Class: rviz/Grid, Enabled: true}
    - {Name: origin, Class: rviz/Axes, Enabled: true}
    - {Name: labels, Class: rviz/Marker, Enabled: true, Marker Topic: /labels}
    - {Name: waves, Class: rviz/PointCloud, Enabled: true, Topic: /waves,
       Color Transformer: AxisColor, Style: Flat Squares, Size (m): 0.07}
""",
    # The value 2 keeps the game off the internet.
    "settings/supertuxkart/config-0.10/config.xml":
        '<?xml version="1.0"?>\n<stkconfig version="8"><enable_internet value="2"/></stkconfig>\n',
    # Two libraries' own examples, with small windows. Dear ImGui's takes GLFW's default context,
    # and shows a window that moves.
    "Makefile": """
IMGUI = /usr/share/doc/libimgui-dev/examples
MOVE = ImGui::SetNextWindowPos(ImVec2(ImGui::GetFrameCount(), 280)); ImGui::ShowAboutWindow();
imgui-example:
\tsed -e /glfwWindowHint/d -e 's/1280, 720/640, 480/' -e 's/ImGui::NewFrame();/& $(MOVE)/' \\
\t    $(IMGUI)/example_glfw_opengl3/main.cpp > $@.cpp
\tc++ -o $@ $@.cpp $(IMGUI)/backends/imgui_impl_glfw.cpp $(IMGUI)/backends/imgui_impl_opengl3.cpp \\
\t    -I/usr/include/imgui/backends `pkg-config --cflags --libs imgui glfw3 gl` -ldl
mujoco-example:
\tsed 's/1200, 900/320, 240/' /usr/share/doc/libmujoco-samples/examples/basic.cc > $@.cpp
\tc++ -o $@ $@.cpp -lmujoco -lglfw
# Installing Qt's ES libraries would remove its desktop ones, so they are only unpacked.
qt:
\tapt-get download -qq libqt5gui5-gles libqt5quick5-gles
\tfor package in libqt5*.deb; do dpkg -x $$package $@; done
""",
}
