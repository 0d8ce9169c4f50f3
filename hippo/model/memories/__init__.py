"""A memory, and the rules for ranking, comparing and ageing one."""
