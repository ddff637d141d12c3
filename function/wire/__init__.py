"""The only protobuf code."""
