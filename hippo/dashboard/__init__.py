"""The dashboard: a read-only local site on Datasette. It needs the packages of the `dashboard` extra."""
