apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: gpupools-inferenceclass
spec:
  compositeTypeRef:
    apiVersion: modelplane.ai/v1alpha1
    kind: InferenceClass
  mode: Pipeline
  pipeline:
  - step: gpupools
    functionRef:
      # Crossplane names a dependency after its repository.
      name: gpupools-function-gpupools
