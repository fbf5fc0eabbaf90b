"""Running the Python that users write, for worlds and brains alike: trust, guards and errors."""
