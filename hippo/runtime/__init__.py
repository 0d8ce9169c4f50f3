"""Starting quickly, and finding or installing the packages."""
