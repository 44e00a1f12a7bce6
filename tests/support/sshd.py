"""A real sshd on loopback, with keys that are thrown away."""
import getpass
import os
import shutil
import socket
import subprocess
from pathlib import Path

from product import ROOT, WORKER, read_or_empty, wait_until


class Server:
    """The host "box" lets the tests in; "locked" does not."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        for key in "host", "user", "stranger":
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key],
                           check=True)
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\nUsePAM no\n"
            f"AuthorizedKeysFile {folder}/user.pub\nStrictModes no\nPasswordAuthentication no\n"
            f"SetEnv XDG_CACHE_HOME={os.environ['XDG_CACHE_HOME']} HOME={folder}\n")
        (folder / "known_hosts").write_text(
            f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
        (folder / "ssh_config").write_text(
            f"Host box\nIdentityFile {folder}/user\nHost locked\nIdentityFile {folder}/stranger\n"
            f"Host *\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\n"
            f"IdentitiesOnly yes\nUserKnownHostsFile {folder}/known_hosts\n")
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)

        self.folder = folder
        self.env = self.configure(folder, "")
        program = shutil.which("sshd", path=f"/usr/sbin:{ROOT}/build/openssh/usr/sbin")
        self.process = subprocess.Popen(
            [program,  "-D", "-E", folder / "log", "-f", folder / "sshd_config"])
        log = folder / "log"
        wait_until(lambda: log.exists() and "listening" in log.read_text(),
                   "sshd")

    def configure(self, folder, lines):
        """The environment of a user whose ssh configuration also has these lines."""
        (folder / "config").write_text(lines + (self.folder / "ssh_config").read_text())
        # ssh takes its configuration from the real home, whatever HOME says.
        (folder / "ssh").write_text(
            f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/config "$@"\n')
        (folder / "ssh").chmod(0o755)
        return {"PATH": f"{folder}:{os.environ['PATH']}", "FAULTLINE_REMOTE_WORKER": str(WORKER)}

    def count_logins(self):
        return (self.folder / "log").read_text().count("Accepted publickey")

    def descendants(self, name, pid=None):
        """The ids of the processes of that name which this server has started."""
        found = []
        for task in Path(f"/proc/{pid or self.process.pid}/task").glob("*/children"):
            for child in map(int, read_or_empty(task).split()):
                found += [child] * read_or_empty(Path(f"/proc/{child}/comm")).startswith(name)
                found += self.descendants(name, child)
        return found

    def stop(self):
        self.process.terminate()
        self.process.wait()
