"""Text, search terms, stems and dates."""
