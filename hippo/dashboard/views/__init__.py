"""What each page shows, read from the stores without changing them."""
