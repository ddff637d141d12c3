apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-gpupools
  annotations:
    meta.crossplane.io/description: Composes GPU node pools and the DRA objects that reach them.
    meta.crossplane.io/license: Apache-2.0
    org.opencontainers.image.version: v0.0.0 # scripts/build-packages sets it.
spec:
  crossplane:
    version: ">=v2.0.0-0"
  capabilities: [composition]
