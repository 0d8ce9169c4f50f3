"""The words for how a command went."""

PASSED = "passed"
FAILED = "failed"
UNKNOWN = "unknown"
NOT_RUN = "not run"

# How the host says that a command ended:
EXIT_ZERO = "exit zero"
EXIT_NONZERO = "exit non-zero"
IN_BACKGROUND = "in background"  # it has only been started
STOPPED = "stopped"  # interrupted, killed or out of time
REFUSED = "refused"  # by the user, a rule or a hook
UNREPORTED = "unreported"  # the host gives the output alone

# The kinds of check:
TEST = "test"
BUILD = "build"
