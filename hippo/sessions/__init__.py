"""What a session asked, did and left open: its ledger, its working memory and the hand-over."""
