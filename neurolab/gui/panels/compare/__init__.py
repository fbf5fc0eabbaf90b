"""The Compare panel and its parts."""
