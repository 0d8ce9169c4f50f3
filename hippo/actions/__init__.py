"""What hippo does, a verb a file. An action returns data and never prints."""
