apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: gpupools-inferencecluster
spec:
  compositeTypeRef:
    apiVersion: modelplane.ai/v1alpha1
    kind: InferenceCluster
  mode: Pipeline
  pipeline:
  - step: gpupools
    functionRef:
      # Crossplane names a dependency after its repository.
      name: gpupools-function-gpupools
    input:
      apiVersion: gpupools.fn.crossplane.io/v1beta1
      kind: Input
      namespace: modelplane-system
      ttl: 60s
