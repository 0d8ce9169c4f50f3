"""What a session asked, did and left open."""
