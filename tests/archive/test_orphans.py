"""A git that outlives a killed hippo keeps the archive to itself until it is done."""

import subprocess
import threading

from hippo.archive.opening import archive_of, locked
from tests.archive.support import take
from tests.support import user


def test_the_lock_waits_for_a_git_that_still_writes(box, ws):
    take(box, "s1", user("the heron contract is ending"))
    archive = archive_of(ws)
    entered = threading.Event()

    def enter():
        with locked(archive):
            entered.set()

    with archive.start("fast-import", "--quiet", stdin=subprocess.PIPE):
        waiter = threading.Thread(target=enter)
        waiter.start()
        assert not entered.wait(0.5)
    waiter.join()
    assert entered.is_set()
