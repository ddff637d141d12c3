"""Crossplane and the clouds, played in process: quick enough for thousands of reconciles."""
