"""Sleep, capture, backups, other machines, recovery and erasing."""
