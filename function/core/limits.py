"""Every bound in one place. docs/limits.md states them."""

KIB = 1024
MIB = 1024 * KIB

# Ours.
POOLS = 32
NAMESPACES = 200
CLAIMS = 200
DRA_OBJECTS = 2500
CLASS_BYTES = 32 * KIB  # A class is copied into each pool's record and into status.
SPEC_BYTES = 256 * KIB
PROOF_STEPS = 400_000  # Selector and search work for all the claims of one XR.
STATUS_PROBLEMS = 64
STATUS_POOLS = 4 * POOLS  # Retained pools are listed too, after those with entries.
STATUS_ORPHANS = 256
RESULTS = 16  # Each becomes an Event on every reconcile.
REQUEST_MIB = 64
CACHE_BYTES = 32 * MIB
CACHED_CLASSES = 128
FILE_BYTES = 32 * MIB
YAML_DEPTH = 64
YAML_ALIASED_NODES = 100_000

# Other programs'.
RESPONSE_BYTES = 4 * MIB  # Crossplane never raises gRPC's default.
OBJECT_DEPTH = 28  # protobuf refuses to decode a Struct much deeper than this.
CALLS_PER_RECONCILE = 6
DEVICES_PER_CLAIM = 32
SELECTOR_BYTES = 10_240
ATTRIBUTE_LENGTH = 64
EXACT_INTEGER = 2**53  # Numbers cross the wire as doubles.
