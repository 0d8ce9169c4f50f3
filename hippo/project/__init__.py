"""The project and the user's machine: folders, git, settings, pauses, packages and the error log."""
