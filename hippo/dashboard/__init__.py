"""The dashboard: a read-only local site on Flask. It needs the packages of the `dashboard` extra."""
