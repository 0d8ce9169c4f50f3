"""The optional local models that compare texts by meaning."""
