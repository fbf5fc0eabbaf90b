"""Many seeds under several settings, and what can be concluded from them."""
