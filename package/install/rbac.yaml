# An InferenceClass with `publish` composes these kinds on Crossplane's own cluster. Crossplane
# makes the requests, so the role is added to its account and the function's has none.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gpupools:aggregate-to-crossplane
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
rules:
- apiGroups: [resource.k8s.io]
  resources: [deviceclasses, resourceclaims, resourceclaimtemplates]
  verbs: [get, list, watch, create, update, patch, delete]
