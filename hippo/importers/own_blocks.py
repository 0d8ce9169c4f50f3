"""The marks around what hippo and hippo-memory write into a CLAUDE.md. It is about the tool, and never imported."""

OWN_BLOCK = ("<!-- hippo:begin -->", "<!-- hippo:finish -->")
HIPPO_MEMORY_BLOCK = ("<!-- hippo:start -->", "<!-- hippo:end -->")
RULES_BLOCK = ("<!-- hippo:rules -->", "<!-- hippo:rules end -->")
