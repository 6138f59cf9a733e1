#!/usr/bin/python3
"""Times starting to step each shader of the demo, from the request to the whole log.

usage: xvfb-run -a scripts/benchmark-shader-step.py [CAPTURE]
The driver's shader cache is off. The frame has been shown first, as it has in the inspector.
Exits with 1 if a start takes a second or more.
"""
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Dict, Iterator

BIN = Path(os.environ.get("JGFX_BUILD", Path(__file__).resolve().parents[1] / "build")) / "bin"
VARIABLES = {**os.environ, "MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}
TARGET_SECONDS = 1.0
STAGES = {"draw": ["vertex", "fragment"], "dispatch": ["compute"]}


class Server:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.pid, self.requests, self.replies = process.pid, process.stdin, process.stdout
        self.replies.readline()
        self.payload = b""

    def ask(self, **request: object) -> Any:
        self.requests.write(json.dumps(request).encode() + b"\n")
        self.requests.flush()
        reply = json.loads(self.replies.readline())
        self.payload = self.replies.read(reply.get("payload", 0))
        return reply.get("result", reply)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def requests(server: Server) -> Iterator[Dict[str, object]]:
    """For each shader, its first draw that shows."""
    seen = set()
    frame = server.ask(query="info")["frames"][0]["frame"]
    for draw in server.ask(query="draws", frame=frame)["draws"]:
        for stage in STAGES.get(draw["kind"], []):
            request = {"draw": draw["draw"], "stage": stage}
            source = server.ask(query="shader", **request).get("source")
            if not source or source in seen:
                continue
            if stage == "fragment":
                overlay = server.ask(query="overlay", kind="overdraw", draw=draw["draw"])
                covered = [index for index in range(len(server.payload) // 4)
                           if any(server.payload[4 * index:4 * index + 3])]
                if not covered:
                    continue
                request["y"], request["x"] = divmod(covered[len(covered) // 2], overlay["width"])
            seen.add(source)
            yield request


def measure(path: str) -> int:
    slowest = 0.0
    with subprocess.Popen([BIN / "jgfx", "serve", path], env=VARIABLES, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        server = Server(process)
        server.ask(query="image")
        print("draw stage     lines   steps   seconds   of CPU   check")
        for request in list(requests(server)):
            start, spent = time.perf_counter(), server.cpu_seconds()
            log = server.ask(query="step", **request)
            seconds = time.perf_counter() - start
            if "error" in log:
                sys.exit(f"{request}: {log['error']}")
            slowest = max(slowest, seconds)
            print(f"{request['draw']:4} {request['stage']:9} {len(log['source'].splitlines()):5} "
                  f"{len(log['steps']):7} {seconds:9.2f} {server.cpu_seconds() - spent:8.2f}   "
                  f"{log['check']['verdict']} {log['check']['reason'] or ''}", flush=True)
    return int(slowest >= TARGET_SECONDS)


def main(path: str = "") -> int:
    with tempfile.TemporaryDirectory() as folder:
        if not path:
            path = f"{folder}/demo.jgfx"
            subprocess.run([BIN / "jgfx-capture", BIN / "gl_app", "--frames", "10", "--exit",
                            "--output", path], check=True)
        return measure(path)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
