"""Installing, configuring and examining hippo."""
