"""What any part of hippo needs: errors, limits, files and quick start-up."""
