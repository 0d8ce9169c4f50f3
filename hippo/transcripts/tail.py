"""The latest turns of a transcript, for a hook that cannot wait until the worker has indexed them."""

from __future__ import annotations

import os

from hippo.model.sessions.turn import REWIND
from hippo.transcripts.files import open_transcript, transcript_size
from hippo.transcripts.formats import AnyReader
from hippo.transcripts.lines import records, whole_lines
from hippo.transcripts.withheld import Withheld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.sessions.turn import Turn


def latest_turns(root: str, transcript: str, most_bytes: int) -> list[Turn]:
    """Oldest first, without what was rewound or said during a pause. `root` is the project's."""
    if not os.path.isfile(transcript):
        return []
    withheld = Withheld(root, transcript)
    reader = AnyReader(parse=records)
    found: list[tuple[int, Turn]] = []
    undone: list[list[int]] = []
    with open_transcript(transcript) as file:
        start = max(0, transcript_size(transcript) - most_bytes)
        if start:
            reader.turns(file.readline(1 << 20))  # an agent may say there whose session it is
            file.seek(start)
            start += len(file.readline(most_bytes))
        for offset, _, line in whole_lines(file, start):
            if withheld and withheld.hides(offset, line):
                continue
            for turn in reader.turns(line, offset):
                if turn.kind == REWIND:
                    undone = turn.data
                else:
                    found.append((offset, turn))
    return [turn for offset, turn in found if not any(since <= offset < to for since, to in undone)]
