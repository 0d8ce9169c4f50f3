"""The documented limits. Each is far above real use; past it hippo refuses at once."""

MEMORY_CHARACTERS = 20_000
QUERY_CHARACTERS = 100_000  # a longer prompt is matched by its two ends; a longer query is refused
TAGS = 32
TAG_CHARACTERS = 64
FILES = 20  # that one memory is about
HOOK_INPUT_BYTES = 4 << 20
MCP_MESSAGE_BYTES = 1 << 20
TRANSCRIPT_LINE_BYTES = 16 << 20  # a longer line is archived but not read
IMPORT_BYTES = 256 << 20
MIRROR_BYTES = 256 << 10
HOST_OUTPUT_CHARACTERS = 9_500  # Claude Code cuts a hook's output to a preview at 10,000
INJECTED_TEXTS = 200
EVENTS = 50_000
FAILURES = 2_000
SESSIONS = 500
LOG_BYTES = 256 << 10
