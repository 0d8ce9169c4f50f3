"""All SQL, and the Markdown mirrors."""
