"""A stand-in for a Jetson: a real sshd on loopback, behind a relay that can cut the link."""
import os
import select
import shlex
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from tools import BIN, ROOT

HOST = "pilot@jetson"
NOBODY = 65534
PATIENCE = 60
# The applets of a Yocto image that an installation could want, and the words that those refuse.
SMALL_BUSYBOX = {"sh": "", "uname": "", "mkdir": "", "rm": "", "wc": "", "gzip": "", "cat": "",
                 "head": "-c*", "tar": "--*|-*m*", "mv": "--*|-*T*",
                 "dd": "*flag=*|conv=*|status=*"}


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def unpack(architecture, name, *packages):
    """The folder, under the build folder, that holds these Debian packages."""
    folder = BIN.parent / "rigs" / name
    subprocess.run([ROOT / "scripts/unpack-packages", architecture, folder, *packages], check=True)
    return folder


def write_script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


class Board:
    """Each login runs `sshd -i` on a connection of its own, so no daemon is left behind."""

    def __init__(self):
        # Outside pytest's folders, which only their owner can enter.
        self.folder = Path(tempfile.mkdtemp(prefix="jgfx-board-")).resolve()
        self.folder.chmod(0o755)
        self.home = self.folder / "pilot's home"
        self.home.mkdir()
        self.cache = self.home / ".cache/jgfx"
        self.user = NOBODY if os.getuid() == 0 else os.getuid()
        self.logins = self.bytes_up = self.bytes_down = 0
        self.cut_after = None
        self.flowing = threading.Event()
        self.flowing.set()
        self.connections, self.servers = [], []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.configure()
        self.server = [self.folder / "sshd", "-i", "-q", "-f", self.folder / "sshd_config"]
        self.variables = {"PATH": f"{self.folder}/pc:{BIN}:{os.environ['PATH']}"}
        threading.Thread(target=self.accept, daemon=True).start()

    def configure(self):
        folder = self.folder
        # Installing the package would start a server for the whole machine.
        native = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
        shutil.copy(unpack(native, "sshd", "openssh-server") / "usr/sbin/sshd", folder)
        for key in ("host", "client"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key],
                           check=True)
        (folder / "banner").write_text("Authorised pilots only\n")
        (folder / "sshd_config").write_text(
            f"HostKey {folder}/host\nAuthorizedKeysFile {folder}/client.pub\nStrictModes no\n"
            f"UsePAM no\nPasswordAuthentication no\nDisableForwarding yes\nPidFile none\n"
            f"Banner {folder}/banner\nKexAlgorithms curve25519-sha256\n")
        (folder / "known_hosts").write_text("board " + (folder / "host.pub").read_text())
        (folder / "ssh_config").write_text(
            f"HostName 127.0.0.1\nPort {self.listener.getsockname()[1]}\nHostKeyAlias board\n"
            f"IdentityFile {folder}/client\nIdentitiesOnly yes\nIdentityAgent none\n"
            f"UserKnownHostsFile {folder}/known_hosts\nRequestTTY force\n")
        write_script(folder / "pc/ssh", f'exec {shutil.which("ssh")} -F {folder}/ssh_config "$@"')
        (folder / "passwd").write_text(f"pilot:x:{self.user}:{self.user}::{self.home}:"
                                       f"{folder}/shell\n")
        (folder / "group").write_text(f"pilot:x:{self.user}:\n")
        self.start_up("")
        for path in (folder / "host", self.home):
            os.chown(path, self.user, -1)

    def start_up(self, text):
        """What the login's shell does before its command. It always talks, with no newline."""
        kept = "".join(f"export {name}={shlex.quote(value)}\n"
                       for name, value in os.environ.items() if name.endswith("SAN_OPTIONS"))
        write_script(self.folder / "shell",
                     f"printf 'Welcome\\n\\377\\0 3 updates'\nPATH={self.folder}/tools:$PATH\n"
                     f'{kept}{text}\nexec /bin/sh "$@"')

    def become_yocto(self):
        """Dropbear in place of OpenSSH, and no commands but those of SMALL_BUSYBOX."""
        folder = self.folder
        shutil.copy(shutil.which("busybox"), folder)
        for applet, refused in SMALL_BUSYBOX.items():
            write_script(folder / "applets" / applet,
                         f'for word; do case $word in {refused or "--help"})\n'
                         f'echo "{applet}: invalid option $word" >&2; exit 1; esac; done\n'
                         f'exec {folder}/busybox {applet} "$@"')
        self.start_up(f'PATH={folder}/tools:{folder}/applets\nexec sh "$@"')
        subprocess.run(["dropbearconvert", "openssh", "dropbear", folder / "host",
                        folder / "host.dropbear"], check=True, capture_output=True,
                       timeout=PATIENCE)
        (self.home / ".ssh").mkdir(0o700)
        # Dropbear takes only the shells that /etc/shells lists, so the key starts the board's.
        (folder / "passwd").write_text(f"pilot:x:{self.user}:{self.user}::{self.home}:/bin/sh\n")
        write_script(folder / "login", f'exec {folder}/shell -c "$SSH_ORIGINAL_COMMAND"')
        (self.home / ".ssh/authorized_keys").write_text(
            f'command="exec {folder}/login" {(folder / "client.pub").read_text()}')
        for path in (folder / "host.dropbear", self.home / ".ssh"):
            os.chown(path, self.user, -1)
        self.server = [shutil.which("dropbear", path="/usr/sbin:/sbin"), "-i", "-s", "-j", "-k",
                       "-r", folder / "host.dropbear"]

    def pretend_to_be(self, machine):
        write_script(self.folder / "tools/uname", f"echo {shlex.quote(machine)}")

    def put(self, program, folder="."):
        (self.home / folder).mkdir(exist_ok=True)
        shutil.copy(BIN / program, self.home / folder)

    def accept(self):
        as_user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
        while True:
            try:
                outside = self.listener.accept()[0]
            except OSError:
                return
            inside, servers_end = socket.socketpair()
            self.logins += 1
            self.connections += [outside, inside]
            with servers_end:
                self.servers.append(subprocess.Popen(
                    self.server, stdin=servers_end, stdout=servers_end, start_new_session=True,
                    cwd="/",
                    env={"LD_PRELOAD": "libnss_wrapper.so",
                         "NSS_WRAPPER_PASSWD": str(self.folder / "passwd"),
                         "NSS_WRAPPER_GROUP": str(self.folder / "group")}, **as_user))
            for ends in ((outside, inside, "bytes_up"), (inside, outside, "bytes_down")):
                threading.Thread(target=self.relay, args=ends, daemon=True).start()

    def relay(self, source, sink, counter):
        try:
            while (data := source.recv(65536)) and self.flowing.wait():
                setattr(self, counter, getattr(self, counter) + len(data))
                if self.cut_after and self.bytes_up + self.bytes_down > self.cut_after:
                    self.cut()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
        except OSError:
            pass

    def cut(self):
        self.cut_after = None
        for connection in list(self.connections):
            try:
                connection.shutdown(socket.SHUT_RDWR)
            except OSError:
                pass
        self.flowing.set()

    def cut_in(self, size):
        self.cut_after = self.bytes_up + self.bytes_down + size

    def is_idle(self):
        return all(server.poll() is not None for server in self.servers)

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.cut()
        for server in self.servers:
            server.kill()
            server.wait()
        for connection in (self.listener, *self.connections):
            connection.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def read_until(fd, wanted):
    """Reads from a descriptor until these bytes have come."""
    text = b""
    while wanted not in text:
        assert select.select([fd], [], [], PATIENCE)[0], f"no {wanted} in {text}"
        more = os.read(fd, 65536)
        assert more, f"no {wanted} in {text}"
        text += more
    return text.decode(errors="replace")
