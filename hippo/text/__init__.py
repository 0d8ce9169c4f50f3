"""Plain text, search terms, dates, Markdown, and fitting lines into a budget."""
