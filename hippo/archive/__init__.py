"""The archive: every byte of each transcript, as segments and manifests in a git repository."""
