apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: gpupools-capacityreservation
spec:
  compositeTypeRef:
    apiVersion: modelplane.ai/v1alpha1
    kind: CapacityReservation
  mode: Pipeline
  pipeline:
  - step: gpupools
    functionRef:
      # Crossplane names a dependency after its repository.
      name: gpupools-function-gpupools
