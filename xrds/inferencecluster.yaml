# Written by scripts/generate.py from function/api. Do not edit.
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: inferenceclusters.modelplane.ai
spec:
  group: modelplane.ai
  scope: Cluster
  names:
    kind: InferenceCluster
    plural: inferenceclusters
    categories:
    - crossplane
    - modelplane
    - platform
    shortNames:
    - ic
  defaultCompositionRef:
    name: gpupools-inferencecluster
  versions:
  - name: v1alpha1
    served: true
    referenceable: true
    additionalPrinterColumns:
    - name: SOURCE
      type: string
      jsonPath: .spec.cluster.source
    - name: VALID
      type: string
      jsonPath: .status.conditions[?(@.type=="Valid")].status
    - name: POOLS
      type: string
      jsonPath: .status.conditions[?(@.type=="PoolsSettled")].reason
    schema:
      openAPIV3Schema:
        description: Node pools on a cluster that exists, and the DRA objects that reach their devices.
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            required:
            - cluster
            properties:
              cluster:
                description: The cluster, which exists already and is never changed.
                type: object
                required:
                - source
                x-kubernetes-validations:
                - rule: self.source != 'GKE' || has(self.gke)
                  message: 'the gke block is required when source is GKE: add the gke block, or change source'
                - rule: self.source != 'EKS' || has(self.eks)
                  message: 'the eks block is required when source is EKS: add the eks block, or change source'
                - rule: self.source != 'AKS' || has(self.aks)
                  message: 'the aks block is required when source is AKS: add the aks block, or change source'
                - rule: self.source != 'Nebius' || has(self.nebius)
                  message: 'the nebius block is required when source is Nebius: add the nebius block, or change source'
                - rule: self.source != 'Vultr' || has(self.vultr)
                  message: 'the vultr block is required when source is Vultr: add the vultr block, or change source'
                - rule: self.source != 'Civo' || has(self.civo)
                  message: 'the civo block is required when source is Civo: add the civo block, or change source'
                - rule: self.source != 'Existing' || has(self.access) != (has(self.existing) && has(self.existing.secretRef))
                  message: 'an Existing cluster is reached through either existing.secretRef or access: give exactly one of them'
                - rule: self.source == oldSelf.source
                  message: source is immutable
                properties:
                  source:
                    description: The cloud, or Existing for nodes that you provide.
                    type: string
                    enum:
                    - GKE
                    - EKS
                    - AKS
                    - Nebius
                    - Vultr
                    - Civo
                    - Existing
                  gke:
                    description: The cluster on GKE.
                    type: object
                    required:
                    - region
                    properties:
                      kubernetesVersion:
                        description: The cluster's version, which decides what DRA can do there. No pool is given it.
                        type: string
                      credentials:
                        description: The cloud provider's config.
                        type: object
                        default: {}
                        properties:
                          type:
                            description: The kind of config.
                            type: string
                            enum:
                            - ProviderConfig
                            - ClusterProviderConfig
                            default: ClusterProviderConfig
                          name:
                            description: Its name.
                            type: string
                            minLength: 1
                            maxLength: 253
                            default: default
                      region:
                        description: The cluster's region or, for a zonal cluster, its zone.
                        type: string
                        minLength: 1
                        maxLength: 32
                      clusterName:
                        description: By default, the cluster resource labelled modelplane.ai/cluster=<XR name>.
                        type: string
                        minLength: 1
                        maxLength: 253
                      project:
                        description: By default, the provider config's.
                        type: string
                        minLength: 1
                        maxLength: 253
                      serviceAccount:
                        description: The nodes' service account.
                        type: string
                        minLength: 1
                        maxLength: 253
                  eks:
                    description: The cluster on EKS.
                    type: object
                    required:
                    - region
                    properties:
                      kubernetesVersion:
                        description: The cluster's version, which decides what DRA can do there. No pool is given it.
                        type: string
                      credentials:
                        description: The cloud provider's config.
                        type: object
                        default: {}
                        properties:
                          type:
                            description: The kind of config.
                            type: string
                            enum:
                            - ProviderConfig
                            - ClusterProviderConfig
                            default: ClusterProviderConfig
                          name:
                            description: Its name.
                            type: string
                            minLength: 1
                            maxLength: 253
                            default: default
                      region:
                        description: The cluster's region.
                        type: string
                        minLength: 1
                        maxLength: 32
                      clusterName:
                        description: By default, the cluster resource labelled modelplane.ai/cluster=<XR name>.
                        type: string
                        minLength: 1
                        maxLength: 253
                      nodeRoleArn:
                        description: By default, a role is composed.
                        type: string
                        minLength: 1
                        maxLength: 1024
                      securityGroupIds:
                        description: For pools with a launch template. Include the cluster's own group.
                        type: array
                        items:
                          type: string
                          minLength: 1
                          maxLength: 253
                        maxItems: 16
                      subnets:
                        description: By default, Subnets are found by label, as the cluster is.
                        type: array
                        items:
                          type: object
                          required:
                          - id
                          - zone
                          properties:
                            id:
                              description: Such as subnet-0a1b2c.
                              type: string
                              minLength: 1
                              maxLength: 253
                            zone:
                              description: Its availability zone.
                              type: string
                              minLength: 1
                              maxLength: 32
                        minItems: 1
                        maxItems: 64
                  aks:
                    description: The cluster on AKS.
                    type: object
                    required:
                    - location
                    properties:
                      kubernetesVersion:
                        description: The cluster's version, which decides what DRA can do there. No pool is given it.
                        type: string
                      credentials:
                        description: The cloud provider's config.
                        type: object
                        default: {}
                        properties:
                          type:
                            description: The kind of config.
                            type: string
                            enum:
                            - ProviderConfig
                            - ClusterProviderConfig
                            default: ClusterProviderConfig
                          name:
                            description: Its name.
                            type: string
                            minLength: 1
                            maxLength: 253
                            default: default
                      location:
                        description: The cluster's region.
                        type: string
                        minLength: 1
                        maxLength: 32
                      clusterId:
                        description: By default, the cluster resource labelled modelplane.ai/cluster=<XR name>.
                        type: string
                        minLength: 1
                        maxLength: 1024
                      subnetId:
                        description: The nodes' subnet, if the cluster has its own VNet.
                        type: string
                        minLength: 1
                        maxLength: 1024
                  nebius:
                    description: The cluster on Nebius.
                    type: object
                    properties:
                      kubernetesVersion:
                        description: The cluster's version, which decides what DRA can do there. No pool is given it.
                        type: string
                      credentials:
                        description: The cloud provider's config.
                        type: object
                        default: {}
                        properties:
                          type:
                            description: The kind of config.
                            type: string
                            enum:
                            - ProviderConfig
                            - ClusterProviderConfig
                            default: ClusterProviderConfig
                          name:
                            description: Its name.
                            type: string
                            minLength: 1
                            maxLength: 253
                            default: default
                      clusterId:
                        description: By default, the cluster resource labelled modelplane.ai/cluster=<XR name>.
                        type: string
                        minLength: 1
                        maxLength: 1024
                  vultr:
                    description: The cluster on Vultr.
                    type: object
                    required:
                    - region
                    properties:
                      kubernetesVersion:
                        description: The cluster's version, which decides what DRA can do there. No pool is given it.
                        type: string
                      credentials:
                        description: The cloud provider's config.
                        type: object
                        default: {}
                        properties:
                          type:
                            description: The kind of config.
                            type: string
                            enum:
                            - ProviderConfig
                            - ClusterProviderConfig
                            default: ClusterProviderConfig
                          name:
                            description: Its name.
                            type: string
                            minLength: 1
                            maxLength: 253
                            default: default
                      region:
                        description: The cluster's region.
                        type: string
                        minLength: 1
                        maxLength: 32
                      clusterId:
                        description: By default, the cluster resource labelled modelplane.ai/cluster=<XR name>.
                        type: string
                        minLength: 1
                        maxLength: 1024
                  civo:
                    description: The cluster on Civo.
                    type: object
                    required:
                    - region
                    properties:
                      kubernetesVersion:
                        description: The cluster's version, which decides what DRA can do there. No pool is given it.
                        type: string
                      credentials:
                        description: The cloud provider's config.
                        type: object
                        default: {}
                        properties:
                          type:
                            description: The kind of config.
                            type: string
                            enum:
                            - ProviderConfig
                            - ClusterProviderConfig
                            default: ClusterProviderConfig
                          name:
                            description: Its name.
                            type: string
                            minLength: 1
                            maxLength: 253
                            default: default
                      region:
                        description: The cluster's region.
                        type: string
                        minLength: 1
                        maxLength: 32
                      clusterId:
                        description: By default, the cluster resource labelled modelplane.ai/cluster=<XR name>.
                        type: string
                        minLength: 1
                        maxLength: 1024
                  existing:
                    description: A cluster whose nodes you provide.
                    type: object
                    properties:
                      kubernetesVersion:
                        description: The cluster's version, which decides what DRA can do there. No pool is given it.
                        type: string
                      secretRef:
                        description: The cluster's kubeconfig.
                        type: object
                        required:
                        - name
                        properties:
                          name:
                            description: A Secret in the function's namespace.
                            type: string
                            minLength: 1
                            maxLength: 253
                          key:
                            description: The key that holds the kubeconfig.
                            type: string
                            minLength: 1
                            maxLength: 253
                            default: kubeconfig
                      identitySecretRef:
                        description: A cloud credential, for a kubeconfig that holds none.
                        type: object
                        required:
                        - name
                        properties:
                          name:
                            description: A Secret in the function's namespace.
                            type: string
                            minLength: 1
                            maxLength: 253
                          key:
                            description: The key that holds the credential.
                            type: string
                            minLength: 1
                            maxLength: 253
                            default: private_key
                          type:
                            description: What kind of credential it is.
                            type: string
                            enum:
                            - GoogleApplicationCredentials
                            - AWSWebIdentityCredentials
                            - NebiusServiceAccountCredentials
                            - AzureServicePrincipalCredentials
                            - AzureWorkloadIdentityCredentials
                            default: GoogleApplicationCredentials
                      cache:
                        description: For Modelplane's serving stack. No effect.
                        type: object
                        properties:
                          storageClassName:
                            description: No effect.
                            type: string
                            minLength: 1
                            maxLength: 253
                  access:
                    description: How to reach the cluster's API. By default, the Secret <XR name>-kubeconfig.
                    type: object
                    x-kubernetes-validations:
                    - rule: '!has(self.providerConfigRef) || !(has(self.secretRef) || has(self.identitySecretRef))'
                      message: 'access is either a providerConfigRef or Secrets: remove one of them'
                    properties:
                      secretRef:
                        description: The cluster's kubeconfig.
                        type: object
                        required:
                        - name
                        properties:
                          name:
                            description: A Secret in the function's namespace.
                            type: string
                            minLength: 1
                            maxLength: 253
                          key:
                            description: The key that holds the kubeconfig.
                            type: string
                            minLength: 1
                            maxLength: 253
                            default: kubeconfig
                      identitySecretRef:
                        description: A cloud credential, for a kubeconfig that holds none.
                        type: object
                        required:
                        - name
                        properties:
                          name:
                            description: A Secret in the function's namespace.
                            type: string
                            minLength: 1
                            maxLength: 253
                          key:
                            description: The key that holds the credential.
                            type: string
                            minLength: 1
                            maxLength: 253
                            default: private_key
                          type:
                            description: What kind of credential it is.
                            type: string
                            enum:
                            - GoogleApplicationCredentials
                            - AWSWebIdentityCredentials
                            - NebiusServiceAccountCredentials
                            - AzureServicePrincipalCredentials
                            - AzureWorkloadIdentityCredentials
                            default: GoogleApplicationCredentials
                      providerConfigRef:
                        description: A config that exists already.
                        type: object
                        required:
                        - name
                        properties:
                          kind:
                            description: The kind of config.
                            type: string
                            enum:
                            - ProviderConfig
                            - ClusterProviderConfig
                            default: ClusterProviderConfig
                          name:
                            description: Its name, for provider-kubernetes and for provider-helm.
                            type: string
                            minLength: 1
                            maxLength: 253
              nodePools:
                description: The pools. The deletion policy says what happens to one whose entry is removed.
                type: array
                items:
                  type: object
                  required:
                  - name
                  - className
                  x-kubernetes-validations:
                  - rule: '!(has(self.reservationRef) && has(self.capacityBlock))'
                    message: 'a pool has either reservationRef or capacityBlock: remove capacityBlock'
                  properties:
                    name:
                      description: Nodes carry it as modelplane.ai/pool.
                      type: string
                      maxLength: 40
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    previousName:
                      description: The name that the pool had before. With it, a rename keeps the cloud pool and its nodes.
                      type: string
                      maxLength: 40
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    className:
                      description: The InferenceClass of its nodes.
                      type: string
                      minLength: 1
                      maxLength: 253
                    nodeCount:
                      description: Its size in all zones or, if autoscaled, its first size.
                      type: integer
                      minimum: 0
                      default: 1
                    minNodeCount:
                      description: The default is nodeCount.
                      type: integer
                      minimum: 0
                    maxNodeCount:
                      description: Setting it makes the pool autoscaled.
                      type: integer
                      minimum: 1
                    zones:
                      description: The zones that nodes may be in.
                      type: array
                      items:
                        type: string
                    capacityType:
                      description: How nodes are bought.
                      type: string
                      enum:
                      - OnDemand
                      - Spot
                      default: OnDemand
                    reservationRef:
                      description: Use only this reserved capacity.
                      type: object
                      required:
                      - name
                      properties:
                        name:
                          description: A CapacityReservation.
                          type: string
                          minLength: 1
                          maxLength: 253
                    capacityBlock:
                      description: The older way to name a Capacity Block.
                      type: object
                      required:
                      - capacityReservationId
                      properties:
                        capacityReservationId:
                          description: Such as cr-0123456789abcdef0.
                          type: string
                          minLength: 4
                          maxLength: 64
                          pattern: ^cr-[0-9a-f]+$
                    fabric:
                      description: A fast network between nodes.
                      type: object
                      x-kubernetes-validations:
                      - rule: '!has(self.infiniband) || self.type == ''InfiniBand'''
                        message: 'infiniband goes only with type InfiniBand: set type: InfiniBand, or remove infiniband'
                      properties:
                        type:
                          description: The node-to-node network.
                          type: string
                          enum:
                          - None
                          - EFA
                          - InfiniBand
                          default: None
                        infiniband:
                          description: Required for InfiniBand on Nebius.
                          type: object
                          required:
                          - fabric
                          properties:
                            fabric:
                              description: The fabric that your capacity is on, such as fabric-2.
                              type: string
                              minLength: 1
                              maxLength: 63
                    labels:
                      description: Node labels.
                      type: object
                      maxProperties: 64
                      additionalProperties:
                        type: string
                        maxLength: 63
                    taints:
                      description: Node taints. The pod fields that we publish tolerate them.
                      type: array
                      items:
                        type: object
                        required:
                        - key
                        - effect
                        properties:
                          key:
                            description: The taint's key.
                            type: string
                            minLength: 1
                            maxLength: 317
                          value:
                            description: Its value.
                            type: string
                            maxLength: 63
                            default: ''
                          effect:
                            description: Its effect.
                            type: string
                            enum:
                            - NoSchedule
                            - PreferNoSchedule
                            - NoExecute
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                      - key
                      - effect
                      maxItems: 32
                    tags:
                      description: Cloud billing tags.
                      type: object
                      maxProperties: 40
                      additionalProperties:
                        type: string
                        maxLength: 256
                    replacement:
                      description: How the pool is replaced.
                      type: object
                      default: {}
                      properties:
                        policy:
                          description: What an edit that needs new nodes does.
                          type: string
                          enum:
                          - Manual
                          - CreateFirst
                          - DeleteFirst
                          default: Manual
                        approve:
                          description: The token from status that allows one such edit.
                          type: string
                          minLength: 1
                          maxLength: 63
                        deadline:
                          description: How long a successor may lack its nodes before status says so and offers a token that deletes first. Nothing is deleted when it passes. The default is 20m, and 40m on GKE.
                          type: string
                          maxLength: 24
                          pattern: ^([0-9]{1,5}[hms])+$
                    deletionPolicy:
                      description: This pool's deletion policy, in place of spec.deletionPolicy.
                      type: string
                      enum:
                      - Protect
                      - Orphan
                      - Delete
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
                minItems: 1
                maxItems: 32
              deletionPolicy:
                description: What happens to a pool when its entry is removed or this resource is deleted. Protect keeps it and refuses the deletion, Orphan leaves it running at the cloud, and Delete deletes it. If omitted, it is deleted unless the edit looks like a mistake.
                type: string
                enum:
                - Protect
                - Orphan
                - Delete
              deletePools:
                description: The names of retained pools, whose entries have been removed, that may now be deleted.
                type: array
                items:
                  type: string
                  minLength: 1
                  maxLength: 253
                maxItems: 64
              dra:
                description: What is published in the cluster.
                type: object
                default: {}
                properties:
                  namespaces:
                    description: Where claim templates go. They must exist.
                    type: array
                    items:
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    maxItems: 200
                    default:
                    - default
                  featureGates:
                    description: Kubernetes gates that were turned on by hand in this cluster.
                    type: array
                    items:
                      type: string
                      minLength: 1
                      maxLength: 63
                    maxItems: 32
                    default: []
                  installDrivers:
                    description: Install the DRA drivers, with provider-helm.
                    type: boolean
                    default: false
                  driverRoot:
                    description: Where nodes keep the GPU's kernel driver, if not where the cloud puts it.
                    type: string
                    maxLength: 253
                    pattern: ^/[-A-Za-z0-9_./]*$
                  requestByName:
                    description: Let containers ask for modelplane.ai/<DeviceClass> in their limits.
                    type: boolean
                    default: false
              claims:
                description: Claims to prove against the pools, and publish.
                type: array
                items:
                  type: object
                  required:
                  - name
                  - devices
                  properties:
                    name:
                      description: The name of the template or claim.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    namespaces:
                      description: Where it goes. The default is dra.namespaces.
                      type: array
                      items:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      minItems: 1
                      maxItems: 200
                    pool:
                      description: The one pool to use. By default, every pool that fits.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    shared:
                      description: Make one ResourceClaim for many pods, not a template.
                      type: boolean
                      default: false
                    matchAttribute:
                      description: A domain/name attribute that all its devices must agree on.
                      type: string
                      minLength: 1
                      maxLength: 253
                    devices:
                      description: What one pod needs, all from one node.
                      type: array
                      items:
                        type: object
                        required:
                        - name
                        properties:
                          name:
                            description: The request's name within the claim.
                            type: string
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          count:
                            description: How many devices one pod gets.
                            type: integer
                            maximum: 64
                            minimum: 1
                            default: 1
                          selectors:
                            description: Tests that each device must pass.
                            type: array
                            items:
                              type: object
                              required:
                              - cel
                              properties:
                                cel:
                                  description: A DRA selector, in Kubernetes' CEL.
                                  type: string
                                  minLength: 1
                                  maxLength: 10240
                            maxItems: 8
                            default: []
                          partition:
                            description: Ask for this partition, not a whole device.
                            type: string
                            minLength: 1
                            maxLength: 63
                          share:
                            description: Ask for a share of the device or partition.
                            type: object
                            properties:
                              percent:
                                description: The share of compute.
                                type: integer
                                maximum: 100
                                minimum: 1
                              memory:
                                description: The share of memory.
                                type: string
                                minLength: 1
                                maxLength: 32
                              strategy:
                                description: By default, the first that the class offers.
                                type: string
                                enum:
                                - MPS
                                - TimeSlicing
                                - SGPU
                          passthrough:
                            description: Ask for the raw PCI device.
                            type: boolean
                            default: false
                          capacity:
                            description: 'Amounts to ask for, such as {cpu: "4"}.'
                            type: object
                            maxProperties: 32
                            default: {}
                            additionalProperties:
                              type: string
                              minLength: 1
                              maxLength: 32
                      minItems: 1
                      maxItems: 16
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                      - name
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
                maxItems: 200
              stack:
                description: For Modelplane's serving stack. No effect.
                type: string
                enum:
                - Standard
                - Dynamo
              placement:
                description: For Modelplane's serving stack. No effect.
                type: object
                properties:
                  metadata:
                    description: No effect.
                    type: object
                    x-kubernetes-validations:
                    - rule: '!has(self.labels) || self.labels.all(key, !key.startsWith(''modelplane.ai/''))'
                      message: 'the prefix modelplane.ai/ is reserved: use a prefix of your own'
                    properties:
                      labels:
                        description: No effect.
                        type: object
                        maxProperties: 16
                        additionalProperties:
                          type: string
                          maxLength: 63
              taints:
                description: For Modelplane's serving stack. No effect. Node taints belong to a pool.
                type: array
                items:
                  type: object
                  required:
                  - key
                  - effect
                  properties:
                    key:
                      description: No effect.
                      type: string
                      minLength: 1
                    value:
                      description: No effect.
                      type: string
                    effect:
                      description: No effect.
                      type: string
                      enum:
                      - NoSchedule
                      - NoExecute
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - key
                - effect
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
              schedulablePools:
                description: One for each pool, retained ones included.
                type: array
                items:
                  type: object
                  required:
                  - name
                  properties:
                    name:
                      description: As in spec.nodePools.
                      type: string
                    id:
                      description: The name in its resources' keys, if that is another.
                      type: string
                    previousName:
                      description: As in spec.nodePools, while no generation exists.
                      type: string
                    phase:
                      description: One of Provisioning, Ready, Degraded, Failing, AwaitingApproval, Replacing, Retained, Held, Blocked, Unmanaged.
                      type: string
                    deletionPolicy:
                      description: The policy that is stored with it.
                      type: string
                      enum:
                      - Protect
                      - Orphan
                      - Delete
                    generation:
                      description: The generation that serves, or is to be made.
                      type: integer
                    nextGeneration:
                      description: Present if it is not simply the one after.
                      type: integer
                    cloudName:
                      description: The serving generation's name at the cloud.
                      type: string
                    otherCloudNames:
                      description: Its other generations, which are billed.
                      type: array
                      items:
                        type: string
                    className:
                      description: The class that it was made from.
                      type: string
                    accelerator:
                      description: The GPUs of one node.
                      type: object
                      required:
                      - type
                      - count
                      properties:
                        type:
                          description: Its name, such as nvidia-l4. Nodes carry it as a label.
                          type: string
                          minLength: 1
                          maxLength: 63
                        count:
                          description: How many one node has.
                          type: integer
                          maximum: 16
                          minimum: 1
                    nodes:
                      description: The most nodes that it can have.
                      type: integer
                    minNodes:
                      description: Its lower bound.
                      type: integer
                    maxNodes:
                      description: Its upper bound.
                      type: integer
                    observedNodes:
                      description: Its size, as the provider last reported it. On most clouds that is only a target.
                      type: integer
                    readyNodes:
                      description: How many nodes are Ready, if they have been counted.
                      type: integer
                    countedBy:
                      description: 'Who counted them: Provider, Probe or Nobody.'
                      type: string
                    error:
                      description: The provider's own message, from a failure until the nodes have been counted.
                      type: string
                    lastFailure:
                      description: The latest failure, which is never cleared.
                      type: object
                      required:
                      - generation
                      - message
                      properties:
                        generation:
                          description: The generation that failed.
                          type: integer
                        message:
                          description: The provider's own message.
                          type: string
                        at:
                          description: When the provider first reported it.
                          type: string
                    replacement:
                      description: Present until an edit has its nodes.
                      type: object
                      required:
                      - changes
                      properties:
                        changes:
                          description: The edits that need new nodes.
                          type: array
                          items:
                            type: string
                        token:
                          description: The value of replacement.approve that lets it go on.
                          type: string
                        cloudName:
                          description: The successor's name at the cloud.
                          type: string
                        neededNodes:
                          description: How many nodes the successor must have.
                          type: integer
                        readyNodes:
                          description: How many it has, if they have been counted.
                          type: integer
                        deadline:
                          description: When the replacement counts as stalled.
                          type: string
                    removal:
                      description: What was noticed when its entry was removed.
                      type: object
                      properties:
                        neverListed:
                          description: It was found by label, and no entry was ever seen for it.
                          type: boolean
                          default: false
                        fieldVanished:
                          description: It vanished with others and the whole nodePools field.
                          type: boolean
                          default: false
                        waitsFor:
                          description: The ids of the pools that were added in its place.
                          type: array
                          items:
                            type: string
                          default: []
                    devices:
                      description: The devices of one node.
                      type: array
                      items:
                        type: object
                        required:
                        - name
                        - driver
                        properties:
                          name:
                            description: Its name within the class, such as gpu or nic.
                            type: string
                            minLength: 1
                            maxLength: 63
                          claim:
                            description: DRA devices are claimed. Synthetic ones only steer a claim to a pool.
                            type: string
                            enum:
                            - DRA
                            - Synthetic
                            default: DRA
                          driver:
                            description: The DRA driver that publishes it.
                            type: string
                            minLength: 1
                            maxLength: 253
                          deviceClassName:
                            description: The DeviceClass that claims reach it through, usually the driver's own.
                            type: string
                            minLength: 1
                            maxLength: 253
                          count:
                            description: How many one node has.
                            type: integer
                            maximum: 64
                            minimum: 1
                            default: 1
                          attributes:
                            description: Attributes as the driver publishes them.
                            type: object
                            maxProperties: 32
                            additionalProperties:
                              type: object
                              x-kubernetes-validations:
                              - rule: '[has(self.string), has(self.version), has(self.bool), has(self.int)].exists_one(given, given)'
                                message: 'an attribute has exactly one of string, version, bool and int: write it like {string: Hopper}'
                              properties:
                                string:
                                  description: Text.
                                  type: string
                                  maxLength: 253
                                version:
                                  description: A semantic version, such as 9.0.0.
                                  type: string
                                  maxLength: 32
                                bool:
                                  description: True or false.
                                  type: boolean
                                int:
                                  description: A whole number.
                                  type: integer
                                  format: int64
                          capacity:
                            description: Capacities of one device, as the driver publishes them.
                            type: object
                            maxProperties: 32
                            additionalProperties:
                              type: object
                              required:
                              - value
                              properties:
                                value:
                                  description: A Kubernetes quantity, such as 81559Mi.
                                  type: string
                                  minLength: 1
                                  maxLength: 32
                      maxItems: 16
                    pod:
                      description: The pod fields that reach this pool.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
                maxItems: 128
              terminatingPools:
                description: Generations that are being deleted. They are billed until they leave this list.
                type: array
                items:
                  type: object
                  required:
                  - name
                  - id
                  - generation
                  properties:
                    name:
                      description: The name that the pool had.
                      type: string
                    id:
                      description: The name in its resources' keys.
                      type: string
                    generation:
                      description: Its generation.
                      type: integer
                    cloudName:
                      description: Its name at the cloud.
                      type: string
                    reason:
                      description: Why it was let go, as in the Event.
                      type: string
                    error:
                      description: The provider's own message, if its deletion is failing.
                      type: string
                    leftWith:
                      description: The keys of what was left running with it.
                      type: array
                      items:
                        type: string
              orphanedPools:
                description: Generations that were left running at the cloud, and are no longer managed.
                type: array
                items:
                  type: object
                  required:
                  - name
                  - id
                  - generation
                  properties:
                    name:
                      description: The name that the pool had.
                      type: string
                    id:
                      description: The name in its resources' keys.
                      type: string
                    generation:
                      description: Its generation.
                      type: integer
                    cloudName:
                      description: Its name at the cloud.
                      type: string
                    reason:
                      description: Why it was let go, as in the Event.
                      type: string
                    error:
                      description: The provider's own message, if its deletion is failing.
                      type: string
                    leftWith:
                      description: The keys of what was left running with it.
                      type: array
                      items:
                        type: string
                maxItems: 256
              draDrivers:
                description: The drivers that the pools need.
                type: array
                items:
                  type: object
                  required:
                  - driver
                  - pools
                  - installedByFunction
                  - charts
                  - featureGates
                  - kubernetesFeatureGates
                  - prerequisites
                  properties:
                    driver:
                      description: The DRA driver.
                      type: string
                    pools:
                      description: The pools that it must run on.
                      type: array
                      items:
                        type: string
                    installedByFunction:
                      description: Whether Releases are composed for it.
                      type: boolean
                    charts:
                      description: What installs it.
                      type: array
                      items:
                        type: object
                        required:
                        - name
                        - repository
                        - version
                        properties:
                          name:
                            description: The chart.
                            type: string
                          repository:
                            description: Where it is from.
                            type: string
                          version:
                            description: Its version.
                            type: string
                    featureGates:
                      description: The driver's gates that the offers need.
                      type: array
                      items:
                        type: string
                    kubernetesFeatureGates:
                      description: Kubernetes' gates that they need.
                      type: array
                      items:
                        type: string
                    prerequisites:
                      description: What you must provide in either case.
                      type: array
                      items:
                        type: string
              deviceClassNames:
                description: The DeviceClasses that are published.
                type: array
                items:
                  type: string
              claims:
                description: One for each claim.
                type: array
                items:
                  type: object
                  required:
                  - name
                  - pools
                  properties:
                    name:
                      description: As in spec.claims.
                      type: string
                    kind:
                      description: ResourceClaimTemplate or ResourceClaim.
                      type: string
                    pools:
                      description: The pools where it can bind.
                      type: array
                      items:
                        type: string
                    pod:
                      description: The pod fields that use it and reach those pools.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                maxItems: 200
              namespace:
                description: Where the managed resources are.
                type: string
              providerConfigRef:
                description: What reaches the cluster.
                type: object
                required:
                - name
                properties:
                  kind:
                    description: The kind of config.
                    type: string
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    default: ClusterProviderConfig
                  name:
                    description: Its name, for provider-kubernetes and for provider-helm.
                    type: string
                    minLength: 1
                    maxLength: 253
              conditions:
                type: array
                maxItems: 64
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    reason:
                      type: string
                  x-kubernetes-preserve-unknown-fields: true
        x-kubernetes-validations:
        - rule: '!has(oldSelf.spec.cluster.gke) || !has(self.spec.cluster.gke) || !has(oldSelf.spec.cluster.gke.region) || (has(self.spec.cluster.gke.region) && self.spec.cluster.gke.region == oldSelf.spec.cluster.gke.region) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: region says which cluster this is, and cannot change
          fieldPath: .spec.cluster.gke.region
        - rule: '!has(oldSelf.spec.cluster.gke) || !has(self.spec.cluster.gke) || !has(oldSelf.spec.cluster.gke.clusterName) || (has(self.spec.cluster.gke.clusterName) && self.spec.cluster.gke.clusterName == oldSelf.spec.cluster.gke.clusterName) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: clusterName says which cluster this is, and cannot change
          fieldPath: .spec.cluster.gke.clusterName
        - rule: '!has(oldSelf.spec.cluster.gke) || !has(self.spec.cluster.gke) || !has(oldSelf.spec.cluster.gke.project) || (has(self.spec.cluster.gke.project) && self.spec.cluster.gke.project == oldSelf.spec.cluster.gke.project) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: project says which cluster this is, and cannot change
          fieldPath: .spec.cluster.gke.project
        - rule: '!has(oldSelf.spec.cluster.eks) || !has(self.spec.cluster.eks) || !has(oldSelf.spec.cluster.eks.region) || (has(self.spec.cluster.eks.region) && self.spec.cluster.eks.region == oldSelf.spec.cluster.eks.region) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: region says which cluster this is, and cannot change
          fieldPath: .spec.cluster.eks.region
        - rule: '!has(oldSelf.spec.cluster.eks) || !has(self.spec.cluster.eks) || !has(oldSelf.spec.cluster.eks.clusterName) || (has(self.spec.cluster.eks.clusterName) && self.spec.cluster.eks.clusterName == oldSelf.spec.cluster.eks.clusterName) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: clusterName says which cluster this is, and cannot change
          fieldPath: .spec.cluster.eks.clusterName
        - rule: '!has(oldSelf.spec.cluster.aks) || !has(self.spec.cluster.aks) || !has(oldSelf.spec.cluster.aks.location) || (has(self.spec.cluster.aks.location) && self.spec.cluster.aks.location == oldSelf.spec.cluster.aks.location) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: location says which cluster this is, and cannot change
          fieldPath: .spec.cluster.aks.location
        - rule: '!has(oldSelf.spec.cluster.aks) || !has(self.spec.cluster.aks) || !has(oldSelf.spec.cluster.aks.clusterId) || (has(self.spec.cluster.aks.clusterId) && self.spec.cluster.aks.clusterId == oldSelf.spec.cluster.aks.clusterId) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: clusterId says which cluster this is, and cannot change
          fieldPath: .spec.cluster.aks.clusterId
        - rule: '!has(oldSelf.spec.cluster.nebius) || !has(self.spec.cluster.nebius) || !has(oldSelf.spec.cluster.nebius.clusterId) || (has(self.spec.cluster.nebius.clusterId) && self.spec.cluster.nebius.clusterId == oldSelf.spec.cluster.nebius.clusterId) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: clusterId says which cluster this is, and cannot change
          fieldPath: .spec.cluster.nebius.clusterId
        - rule: '!has(oldSelf.spec.cluster.vultr) || !has(self.spec.cluster.vultr) || !has(oldSelf.spec.cluster.vultr.region) || (has(self.spec.cluster.vultr.region) && self.spec.cluster.vultr.region == oldSelf.spec.cluster.vultr.region) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: region says which cluster this is, and cannot change
          fieldPath: .spec.cluster.vultr.region
        - rule: '!has(oldSelf.spec.cluster.vultr) || !has(self.spec.cluster.vultr) || !has(oldSelf.spec.cluster.vultr.clusterId) || (has(self.spec.cluster.vultr.clusterId) && self.spec.cluster.vultr.clusterId == oldSelf.spec.cluster.vultr.clusterId) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: clusterId says which cluster this is, and cannot change
          fieldPath: .spec.cluster.vultr.clusterId
        - rule: '!has(oldSelf.spec.cluster.civo) || !has(self.spec.cluster.civo) || !has(oldSelf.spec.cluster.civo.region) || (has(self.spec.cluster.civo.region) && self.spec.cluster.civo.region == oldSelf.spec.cluster.civo.region) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: region says which cluster this is, and cannot change
          fieldPath: .spec.cluster.civo.region
        - rule: '!has(oldSelf.spec.cluster.civo) || !has(self.spec.cluster.civo) || !has(oldSelf.spec.cluster.civo.clusterId) || (has(self.spec.cluster.civo.clusterId) && self.spec.cluster.civo.clusterId == oldSelf.spec.cluster.civo.clusterId) || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c, has(c.reason) && c.reason == ''ClusterMismatch''))'
          message: clusterId says which cluster this is, and cannot change
          fieldPath: .spec.cluster.civo.clusterId
