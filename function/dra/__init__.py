"""Dynamic Resource Allocation: what pools offer, what claims need, and the objects for both."""
