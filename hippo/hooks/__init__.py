"""The hook surface: read the host's event, call an action, print the reply."""
