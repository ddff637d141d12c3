apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: gpupools
spec:
  package: registry.example.com/gpupools/configuration-gpupools:v0.0.0
