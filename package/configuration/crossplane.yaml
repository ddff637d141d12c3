# scripts/build-packages adds xrds/ and compositions/, and sets the registry and the version.
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-gpupools
  annotations:
    meta.crossplane.io/description: The InferenceClass, InferenceCluster and CapacityReservation APIs.
    meta.crossplane.io/license: Apache-2.0
    org.opencontainers.image.version: v0.0.0
spec:
  crossplane:
    version: ">=v2.0.0-0"
  # No providers: a dependency cannot be optional, so everyone would get all six clouds.
  dependsOn:
  - apiVersion: pkg.crossplane.io/v1
    kind: Function
    package: registry.example.com/gpupools/function-gpupools
    # A first install takes the newest that matches, which is this release's. An exact version
    # would hold an upgrade's XRDs back until after the function that needs them.
    version: "<=v0.0.0"
