"""Telling a network disk or a synced folder, on which SQLite's write-ahead log is not safe."""

from __future__ import annotations

import os
import sys

MOUNT_TABLE = "/proc/self/mounts"
_NETWORK = frozenset(
    "nfs nfs4 cifs smb smb2 smb3 smbfs afpfs webdav davfs 9p drvfs afs ceph glusterfs lustre gpfs vboxsf prl_fs "
    "sshfs rclone s3fs gcsfuse gvfsd-fuse vmhgfs-fuse".split()
)
# The service, by a folder's name or by a file that it keeps at the top of what it syncs.
_SYNCED_NAMES = {
    "Dropbox": "Dropbox", "OneDrive": "OneDrive", "Google Drive": "Google Drive",
    "My Drive": "Google Drive", "Mobile Documents": "iCloud Drive", "iCloudDrive": "iCloud Drive",
    "CloudStorage": "a cloud service", "Nextcloud": "Nextcloud",
}  # fmt: skip
_SYNCED_MARKERS = {".stfolder": "Syncthing", ".dropbox.cache": "Dropbox"}
_WINDOWS_REMOTE_DRIVE = 4


def _mounts() -> list[tuple[str, str]]:
    """The folder and the type of each mounted file system."""
    if os.path.exists(MOUNT_TABLE):
        with open(MOUNT_TABLE, "rb") as file:
            rows = [os.fsdecode(line).split(" ") for line in file]
        return [(row[1].replace("\\040", " "), row[2]) for row in rows if len(row) > 2]
    if not os.path.exists("/sbin/mount"):
        return []
    import subprocess

    listing = subprocess.run(["/sbin/mount"], stdin=subprocess.DEVNULL, capture_output=True).stdout
    places = [line.partition(" on ")[2].rpartition(" (") for line in os.fsdecode(listing).splitlines()]
    return [(folder, options.partition(",")[0].rstrip(")")) for folder, _, options in places]


def network_type(folder: str) -> str:
    """The type of the network file system that the folder is on, such as `nfs4`; empty for a local one."""
    folder = os.path.realpath(folder)
    if sys.platform == "win32":
        import ctypes

        drive = os.path.splitdrive(folder)[0] + "\\"
        return "smb" if ctypes.windll.kernel32.GetDriveTypeW(drive) == _WINDOWS_REMOTE_DRIVE else ""
    try:
        holding = [mount for mount in _mounts() if os.path.join(folder, "").startswith(os.path.join(mount[0], ""))]
    except OSError:
        return ""
    # Of several at one folder, the last one mounted is the one in use.
    kind = max(reversed(holding), key=lambda mount: len(mount[0]), default=("", ""))[1].removeprefix("fuse.")
    return kind if kind in _NETWORK else ""


def syncing_service(folder: str) -> str:
    """The service that copies this folder to other machines; empty if there is no sign of one."""
    folder = os.path.realpath(folder)
    while (parent := os.path.dirname(folder)) != folder:
        name = os.path.basename(folder)
        for start, service in _SYNCED_NAMES.items():
            if name == start or name.startswith((f"{start} - ", f"{start} (")):
                return service
        for marker, service in _SYNCED_MARKERS.items():
            if os.path.exists(os.path.join(folder, marker)):
                return service
        folder = parent
    return ""


def journal_mode(folder: str) -> str:
    """A write-ahead log needs memory that all users of the database share, and is a second file to copy in step."""
    return "delete" if network_type(folder) or syncing_service(folder) else "wal"


def risk(folder: str) -> str:
    """What may still go wrong with a database in this folder; empty on a local disk."""
    if service := syncing_service(folder):
        return f"{folder} is synced by {service}. If two machines use it at once, one's latest writes can be lost."
    if kind := network_type(folder):
        return f"{folder} is on a network disk ({kind}). If its file locks fail, two machines can damage the database."
    return ""
