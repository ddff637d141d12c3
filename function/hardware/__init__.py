"""What machines and GPUs really have, and whether a class agrees."""
