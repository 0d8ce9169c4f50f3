"""Sleep, backups, recovery and erasing."""
