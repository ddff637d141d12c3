# Written by scripts/generate.py from function/api. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: inputs.gpupools.fn.crossplane.io
spec:
  group: gpupools.fn.crossplane.io
  scope: Namespaced
  names:
    kind: Input
    plural: inputs
    categories:
    - crossplane
  versions:
  - name: v1beta1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations:
        - rule: duration(self.ttl) > duration('0s')
          message: 'with a ttl of zero an edited class would not be noticed: use 1s or more'
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          namespace:
            description: Where managed resources go and Secrets are found.
            type: string
            maxLength: 63
            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
            default: modelplane-system
          ttl:
            description: The longest wait before an edited class reaches its clusters, such as 90s or 5m.
            type: string
            maxLength: 24
            pattern: ^([0-9]{1,5}[hms])+$
            default: 60s
          deletionPolicy:
            description: The deletion policy of every cluster that sets none of its own.
            type: string
            enum:
            - Protect
            - Orphan
            - Delete
          probeImage:
            description: The image of the pods that count a pool's nodes. It only has to keep running.
            type: string
            maxLength: 512
            pattern: ^[-A-Za-z0-9_./:@]+$
            default: registry.k8s.io/pause:3.10
