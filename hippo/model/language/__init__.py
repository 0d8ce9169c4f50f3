"""Reading people's sentences: requests, rules, periods and commit messages."""
