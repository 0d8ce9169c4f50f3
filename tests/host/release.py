"""A copy of the working tree as a release: a git repository, which can be served over loopback as a marketplace."""

import json
import os
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from hippo import __version__
from tests.support import ROOT

_SHIPPED = ".claude-plugin .codex-plugin bin commands hippo hooks skills pyproject.toml README.md LICENSE".split()
_AUTHOR = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
# How this machine reaches its package index. Read at import, before a test is given its scratch home.
INDEX_ENV = {
    name: value
    for name, value in os.environ.items()
    if name.startswith(("PIP_", "UV_", "SSL_")) or name.upper().endswith(("_PROXY", "_CA_BUNDLE"))
}
for _config in (Path.home() / ".config/pip/pip.conf", Path.home() / ".pip/pip.conf"):
    if _config.exists():
        INDEX_ENV.setdefault("PIP_CONFIG_FILE", str(_config))


def copy_of_plugin(folder):
    folder.mkdir(parents=True)
    for name in _SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder / name)
    return folder


class Release:
    def __init__(self, folder):
        self.folder, self._server = copy_of_plugin(folder / "hippo.git"), None
        self._git("init", "-q", "-b", "main")
        self.publish(__version__)

    def _git(self, *args):
        subprocess.run(["git", *_AUTHOR, *args], cwd=self.folder, check=True, capture_output=True)

    def publish(self, version):
        for manifest in self.folder.glob(".*-plugin/plugin.json"):
            manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": version}))
        package = self.folder / "hippo/__init__.py"
        package.write_text(package.read_text().replace(__version__, version))
        self._git("add", "-A")
        self._git("commit", "-q", "-m", version)

    def publish_commit(self, commit):
        """An earlier release, as it was."""
        self._git("rm", "-rq", ".")
        packed = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
        subprocess.run(["tar", "x"], cwd=self.folder, input=packed, check=True)
        self._git("add", "-A")
        self._git("commit", "-q", "-m", commit)

    def undo(self):
        self._git("revert", "--no-edit", "HEAD")

    def serve(self):
        """Its URL. The client refuses file:// for a marketplace."""
        if not self._server:
            self._server = ThreadingHTTPServer(("127.0.0.1", 0), _GitHandler)
            self._server.folder = self.folder.parent
            threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return f"http://127.0.0.1:{self._server.server_port}/hippo.git"

    def close(self):
        if self._server:
            self._server.shutdown()
            self._server.server_close()


class _GitHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = subprocess.run(["git", "http-backend"], env=env, input=request, capture_output=True).stdout
        head, _, body = reply.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.send_response(int(headers.pop("Status", "200")[:3]))
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass
