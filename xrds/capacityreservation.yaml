# Written by scripts/generate.py from function/api. Do not edit.
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: capacityreservations.modelplane.ai
spec:
  group: modelplane.ai
  scope: Cluster
  names:
    kind: CapacityReservation
    plural: capacityreservations
    categories:
    - crossplane
    - modelplane
    - platform
  defaultCompositionRef:
    name: gpupools-capacityreservation
  versions:
  - name: v1alpha1
    served: true
    referenceable: true
    additionalPrinterColumns:
    - name: PROVIDER
      type: string
      jsonPath: .spec.provider
    schema:
      openAPIV3Schema:
        description: Capacity that was bought ahead, for pools to refer to.
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            required:
            - provider
            x-kubernetes-validations:
            - rule: self.provider != 'GKE' || has(self.gke)
              message: 'the gke block is required when provider is GKE: add the gke block, or change provider'
            - rule: self.provider != 'EKS' || has(self.eks)
              message: 'the eks block is required when provider is EKS: add the eks block, or change provider'
            - rule: self.provider != 'AKS' || has(self.aks)
              message: 'the aks block is required when provider is AKS: add the aks block, or change provider'
            - rule: self.provider != 'Nebius' || has(self.nebius)
              message: 'the nebius block is required when provider is Nebius: add the nebius block, or change provider'
            properties:
              provider:
                description: The cloud, which names the block.
                type: string
                enum:
                - GKE
                - EKS
                - AKS
                - Nebius
              gke:
                description: A Compute Engine reservation.
                type: object
                required:
                - zone
                - name
                properties:
                  zone:
                    description: Its zone. A pool must have exactly this one.
                    type: string
                    minLength: 1
                    maxLength: 32
                  name:
                    description: Its name.
                    type: string
                    minLength: 1
                    maxLength: 253
                  project:
                    description: The project that shares it, if not the cluster's.
                    type: string
                    minLength: 1
                    maxLength: 253
              eks:
                description: An EC2 reservation or Capacity Block.
                type: object
                required:
                - region
                - type
                - id
                properties:
                  region:
                    description: Its region.
                    type: string
                    minLength: 1
                    maxLength: 32
                  type:
                    description: What kind of reservation it is.
                    type: string
                    enum:
                    - CapacityBlock
                    - OnDemand
                  id:
                    description: Such as cr-0123456789abcdef0.
                    type: string
                    minLength: 4
                    maxLength: 64
                    pattern: ^cr-[0-9a-f]+$
                  zone:
                    description: Its availability zone, to check pools against.
                    type: string
                    minLength: 1
                    maxLength: 32
              aks:
                description: An Azure capacity reservation group.
                type: object
                required:
                - id
                properties:
                  id:
                    description: The resource id of the capacity reservation group.
                    type: string
                    minLength: 1
                    maxLength: 1024
                  zones:
                    description: Its zones, to check pools against.
                    type: array
                    items:
                      type: string
                      minLength: 1
                      maxLength: 32
                    maxItems: 8
              nebius:
                description: A Nebius reservation.
                type: object
                required:
                - id
                properties:
                  id:
                    description: The reservation's id.
                    type: string
                    minLength: 1
                    maxLength: 1024
          status:
            type: object
            properties:
              problems:
                description: Worst first.
                type: array
                items:
                  type: object
                  required:
                  - severity
                  - reason
                  - object
                  - field
                  - message
                  - fix
                  properties:
                    severity:
                      description: Only an error withholds anything.
                      type: string
                      enum:
                      - Error
                      - Warning
                      - Notice
                    reason:
                      description: A stable word for the kind of problem.
                      type: string
                    object:
                      description: The object at fault, as Kind/name.
                      type: string
                    field:
                      description: The field at fault. List entries go by name.
                      type: string
                    message:
                      description: What is wrong.
                      type: string
                    fix:
                      description: What to do.
                      type: string
                maxItems: 64
              problemsOmitted:
                description: How many more there are.
                type: integer
