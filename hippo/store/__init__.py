"""Opening the databases, their schema, and the records that every feature shares: sessions and events."""
