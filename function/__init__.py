"""GPU node pools, and the DRA objects that reach them, as a Crossplane function."""
