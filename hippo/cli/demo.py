"""demo."""

from __future__ import annotations

from hippo.actions.setup.demo import play
from hippo.actions.workspace import Workspace
from hippo.cli.common import command
from hippo.cli.reports import Report, styled, wrapped


@command("demo", refreshes=False)
def demo_command(_: Workspace) -> Report:
    """Play a first hour with hippo through the real hooks, in a temporary project.

    \b
    hippo demo
    """
    scenes = play()
    lines = []
    for number, scene in enumerate(scenes, 1):
        lines += [styled(wrapped(f"{number}. {scene['happens']}", ""), bold=True)]
        lines += [
            styled(wrapped(scene["told"], "   │ "), fg="cyan") if scene["told"] else "   (hippo says nothing)",
            "",
        ]
    ending = "Lines behind │ are what hippo said. The temporary project is gone; nothing of yours was touched."
    return Report({"steps": scenes}, [*lines, wrapped(ending, "")])
