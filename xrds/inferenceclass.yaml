# Written by scripts/generate.py from function/api. Do not edit.
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: inferenceclasses.modelplane.ai
spec:
  group: modelplane.ai
  scope: Cluster
  names:
    kind: InferenceClass
    plural: inferenceclasses
    categories:
    - crossplane
    - modelplane
    - platform
    shortNames:
    - icl
  defaultCompositionRef:
    name: gpupools-inferenceclass
  versions:
  - name: v1alpha1
    served: true
    referenceable: true
    additionalPrinterColumns:
    - name: PROVIDER
      type: string
      jsonPath: .spec.provisioning.provider
    - name: ROLE
      type: string
      jsonPath: .status.role
    - name: VALID
      type: string
      jsonPath: .status.conditions[?(@.type=="Valid")].status
    schema:
      openAPIV3Schema:
        description: A machine, and the devices that one node of it has.
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            required:
            - devices
            x-kubernetes-validations:
            - rule: '!has(self.provisioning) || !has(self.provisioning.gke) || has(self.provisioning.gke.accelerator) || !self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'a device claims a driver other than dra.cpu, so gke needs an accelerator: add accelerator: {type, count}'
            - rule: '!has(self.provisioning) || !has(self.provisioning.gke) || !has(self.provisioning.gke.accelerator) || self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'no device would claim the accelerator of gke: add the GPU to spec.devices, or remove the accelerator'
            - rule: '!has(self.provisioning) || !has(self.provisioning.eks) || has(self.provisioning.eks.accelerator) || !self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'a device claims a driver other than dra.cpu, so eks needs an accelerator: add accelerator: {type, count}'
            - rule: '!has(self.provisioning) || !has(self.provisioning.eks) || !has(self.provisioning.eks.accelerator) || self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'no device would claim the accelerator of eks: add the GPU to spec.devices, or remove the accelerator'
            - rule: '!has(self.provisioning) || !has(self.provisioning.aks) || has(self.provisioning.aks.accelerator) || !self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'a device claims a driver other than dra.cpu, so aks needs an accelerator: add accelerator: {type, count}'
            - rule: '!has(self.provisioning) || !has(self.provisioning.aks) || !has(self.provisioning.aks.accelerator) || self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'no device would claim the accelerator of aks: add the GPU to spec.devices, or remove the accelerator'
            - rule: '!has(self.provisioning) || !has(self.provisioning.nebius) || has(self.provisioning.nebius.accelerator) || !self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'a device claims a driver other than dra.cpu, so nebius needs an accelerator: add accelerator: {type, count}'
            - rule: '!has(self.provisioning) || !has(self.provisioning.nebius) || !has(self.provisioning.nebius.accelerator) || self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'no device would claim the accelerator of nebius: add the GPU to spec.devices, or remove the accelerator'
            - rule: '!has(self.provisioning) || !has(self.provisioning.vultr) || has(self.provisioning.vultr.accelerator) || !self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'a device claims a driver other than dra.cpu, so vultr needs an accelerator: add accelerator: {type, count}'
            - rule: '!has(self.provisioning) || !has(self.provisioning.vultr) || !has(self.provisioning.vultr.accelerator) || self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'no device would claim the accelerator of vultr: add the GPU to spec.devices, or remove the accelerator'
            - rule: '!has(self.provisioning) || !has(self.provisioning.civo) || has(self.provisioning.civo.accelerator) || !self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'a device claims a driver other than dra.cpu, so civo needs an accelerator: add accelerator: {type, count}'
            - rule: '!has(self.provisioning) || !has(self.provisioning.civo) || !has(self.provisioning.civo.accelerator) || self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'no device would claim the accelerator of civo: add the GPU to spec.devices, or remove the accelerator'
            - rule: '!has(self.provisioning) || !self.devices.exists(d, d.claim == ''DRA'' && d.driver == ''dra.cpu'') || !self.devices.exists(d, d.claim == ''DRA'' && d.driver != ''dra.cpu'')'
              message: 'a provisioned class cannot claim dra.cpu together with another driver: make a CPU class and a GPU class'
            properties:
              description:
                description: For people.
                type: string
              provisioning:
                description: How to make a node. Leave it out to describe nodes that exist already.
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
                - rule: self.provider != 'Vultr' || has(self.vultr)
                  message: 'the vultr block is required when provider is Vultr: add the vultr block, or change provider'
                - rule: self.provider != 'Civo' || has(self.civo)
                  message: 'the civo block is required when provider is Civo: add the civo block, or change provider'
                properties:
                  provider:
                    description: The cloud, which names the block that is used.
                    type: string
                    enum:
                    - GKE
                    - EKS
                    - AKS
                    - Nebius
                    - Vultr
                    - Civo
                  architecture:
                    description: By default from the catalogue, else amd64.
                    type: string
                    enum:
                    - amd64
                    - arm64
                  gke:
                    description: The machine on GKE.
                    type: object
                    required:
                    - machineType
                    properties:
                      machineType:
                        description: Such as g2-standard-8.
                        type: string
                        minLength: 1
                      accelerator:
                        description: The GPUs. Without them, this is a CPU class.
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
                      diskSizeGb:
                        description: The size of the boot disk.
                        type: integer
                        minimum: 10
                        default: 100
                  eks:
                    description: The machine on EKS.
                    type: object
                    required:
                    - instanceType
                    properties:
                      instanceType:
                        description: Such as g6.xlarge.
                        type: string
                        minLength: 1
                      accelerator:
                        description: The GPUs. Without them, this is a CPU class.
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
                      diskSizeGb:
                        description: The size of the boot disk.
                        type: integer
                        minimum: 10
                        default: 100
                  aks:
                    description: The machine on AKS.
                    type: object
                    required:
                    - vmSize
                    properties:
                      vmSize:
                        description: Such as Standard_NC24ads_A100_v4.
                        type: string
                        minLength: 1
                      accelerator:
                        description: The GPUs. Without them, this is a CPU class.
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
                      diskSizeGb:
                        description: The size of the boot disk.
                        type: integer
                        minimum: 10
                        default: 100
                  nebius:
                    description: The machine on Nebius.
                    type: object
                    required:
                    - platform
                    - preset
                    properties:
                      platform:
                        description: Such as gpu-h100-sxm.
                        type: string
                        minLength: 1
                        maxLength: 63
                      accelerator:
                        description: The GPUs. Without them, this is a CPU class.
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
                      diskSizeGb:
                        description: The size of the boot disk.
                        type: integer
                        minimum: 10
                        default: 100
                      preset:
                        description: Such as 8gpu-128vcpu-1600gb.
                        type: string
                        minLength: 1
                        maxLength: 63
                      driversPreset:
                        description: The GPU driver in the node image.
                        type: string
                        minLength: 1
                        maxLength: 63
                        default: cuda13.0
                  vultr:
                    description: The machine on Vultr.
                    type: object
                    required:
                    - plan
                    properties:
                      plan:
                        description: Such as vcg-l40s-16c-180g-48vram.
                        type: string
                        minLength: 1
                        maxLength: 63
                      accelerator:
                        description: The GPUs. Without them, this is a CPU class.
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
                  civo:
                    description: The machine on Civo.
                    type: object
                    required:
                    - size
                    properties:
                      size:
                        description: Such as an.g1.l40s.kube.x1.
                        type: string
                        minLength: 1
                        maxLength: 63
                      accelerator:
                        description: The GPUs. Without them, this is a CPU class.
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
              devices:
                description: One entry for each kind of device on a node.
                type: array
                items:
                  type: object
                  required:
                  - name
                  - driver
                  x-kubernetes-validations:
                  - rule: self.claim != 'DRA' || has(self.deviceClassName)
                    message: 'a DRA device needs a deviceClassName: name the driver''s DeviceClass, or set claim: Synthetic'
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
                    partitions:
                      description: Hardware partitions to offer, such as 1g.10gb, 1g10gb or dpx_nps1.
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 63
                      maxItems: 16
                    partitioning:
                      description: Static says that the partitions were cut beforehand. By default the driver cuts them on demand, if it can.
                      type: string
                      enum:
                      - Dynamic
                      - Static
                    sharing:
                      description: Ways of sharing one device to offer.
                      type: array
                      items:
                        type: string
                        enum:
                        - MPS
                        - TimeSlicing
                        - SGPU
                      maxItems: 3
                    sharePercents:
                      description: Sizes of share to offer. The default is 10, 25 and 50.
                      type: array
                      items:
                        type: integer
                        maximum: 100
                        minimum: 1
                      minItems: 1
                      maxItems: 100
                    passthrough:
                      description: Offer the raw PCI device, through VFIO.
                      type: boolean
                    selectors:
                      description: Further tests for the generated DeviceClasses.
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
                minItems: 1
                maxItems: 16
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
              hardwareCheck:
                description: Warn turns a contradiction of the hardware catalogue into a warning.
                type: string
                enum:
                - Enforce
                - Warn
                default: Enforce
              publish:
                description: Compose this class's DRA objects on Crossplane's own cluster.
                type: object
                properties:
                  namespaces:
                    description: Where the claim templates go.
                    type: array
                    items:
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    maxItems: 200
                    default:
                    - default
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
              role:
                description: The kind of pool that it makes.
                type: string
                enum:
                - GPU
                - CPU
              deviceClassNames:
                description: The DeviceClasses that it gives.
                type: array
                items:
                  type: string
