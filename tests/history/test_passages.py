from hippo.history.keys import PIECE, command_text, prose
from tests.support import fake_token


def test_an_error_that_is_only_being_read_is_not_kept():
    assert command_text("cat a.go", 'return errors.New("error: x")\n// failure handling', False) == "$ cat a.go\n→ ok"


def test_a_failure_with_no_error_line_keeps_its_last_words():
    assert command_text("make", "Exit code 2\na\nb\nc", True) == "$ make\n→ failed\nb\nc"


def test_a_secret_is_masked_before_lines_are_chosen_or_cut():
    assert "salary" not in command_text("cat notes", "<private>\nerror in my salary\n</private>\nerror: real", True)
    assert "ghp" not in command_text("x" * 1990 + " " + fake_token(), "error " + "y" * 225 + " " + fake_token(), True)
    assert "salary" not in "".join(prose("<private>" + "word " * PIECE + "salary</private>"))


def test_hippos_own_lines_are_left_out():
    assert command_text("./run", "[hippo] this error was seen before\nerror: real", True).endswith(
        "failed\nerror: real"
    )


def test_pieces_lose_nothing():
    for text in ("word " * PIECE, "字" * (2 * PIECE + 1)):
        assert max(map(len, prose(text))) <= PIECE
        assert "".join(prose(text)).replace(" ", "") == text.replace(" ", "")


def test_a_rejected_push_keeps_its_reason():
    output = "Exit code 1\n ! [rejected] main -> main (non-fast-forward)\nerror: failed to push some refs"
    assert "non-fast-forward" in command_text("git push", output, True)
