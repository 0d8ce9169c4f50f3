"""How 0.1.0 worded a fix. By this hippo tells a lesson that is as it was learned from one that somebody rewrote."""

from __future__ import annotations

from hippo.model.commands.fix_wording import brief, code, in_folder, short_paths
from hippo.words.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.commands.fixes import Fix


def is_worded_as_released(text: str, fix: Fix) -> bool:
    changed = [*fix.get("removed", ()), *fix.get("added", ())]
    before, after = code(brief(fix["before"], changed)), code(brief(fix.get("after", []), changed))
    if fix.get("mender"):
        mend = f"`{fix['first']}`" if fix.get("first") else after
        return text == f"When {before} fails on formatting or other fixable findings, {mend} mends them."
    if fix.get("folder"):
        ending = f" {in_folder(fix['folder'])}."
    elif fix.get("first", "").startswith("cd "):
        ending = f"Run it {in_folder(fix['first'][3:])}."
    elif fix.get("first"):
        ending = f"Run `{fix['first']}` first."
    else:
        ending = f": {after} works."
    return text.startswith(f'{before} fails with "{clip(short_paths(fix["line"]), 140)}". ') and text.endswith(ending)
