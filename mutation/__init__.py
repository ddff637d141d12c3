"""Mutation testing of the code that can lose a pool. docs/architecture.md says how to run it."""
