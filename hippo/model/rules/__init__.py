"""Rules: their checks, and the user's words behind them."""
