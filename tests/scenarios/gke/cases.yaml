name: an autoscaled pool has a start and total bounds, and no count or version to fight over
has:
  pool/l4/1 ~.initialNodeCount: 1
  pool/l4/1 ~.autoscaling: {totalMinNodeCount: 0, totalMaxNodeCount: 4}
  pool/l4/1 ~.nodeCount: null
  pool/l4/1 ~.version: null
  pool/l4/1 ~.nodeConfig.labels[cloud.google.com/gke-nvidia-gpu-dra-driver]: "true"
  pool/l4/1 ~.nodeConfig.guestAccelerator:
  - {type: nvidia-l4, count: 2, gpuDriverInstallationConfig: {gpuDriverVersion: DEFAULT}}
  support/provider-config/kubernetes spec.identity.type: GoogleApplicationCredentials
---
name: a fixed total is divided among the zones
set: {"spec.nodePools[l4]": {name: l4, className: l4, nodeCount: 4, zones: [us-central1-b, us-central1-a]}}
has: {pool/l4/1 ~.nodeCount: 2, pool/l4/1 ~.initialNodeCount: null, pool/l4/1 ~.autoscaling: null}
---
name: a total that the zones do not divide says what will be billed
set: {"spec.nodePools[l4]": {name: l4, className: l4, nodeCount: 3, zones: [us-central1-a, us-central1-b]}}
problems: ["Warning NodeCountRounded spec.nodePools[l4].nodeCount"]
says: ["4 nodes will be billed, not 3"]
---
name: so does a regional pool with no zones
set: {"spec.nodePools[l4].zones": null}
problems: ["Warning NodeCountRounded spec.nodePools[l4].nodeCount"]
says: [3 nodes will be billed]
---
name: a zonal cluster has one zone
set: {"spec.nodePools[l4].zones": null, spec.cluster.gke.region: us-central1-a}
has: {pool/l4/1 ~.initialNodeCount: 1, pool/l4/1 ~.location: us-central1-a}
---
name: a zone of another region
set: {"spec.nodePools[l4].zones": [us-east1-b]}
problems: ["Error ZoneMismatch spec.nodePools[l4].zones"]
lacks: [pool/l4/1, deviceclass/l4]
---
name: the GPU taint is left to GKE even if the user lists it, and is tolerated whatever its value
set: {"spec.nodePools[l4].taints": [{key: nvidia.com/gpu, value: "true", effect: NoSchedule}]}
problems: ["Notice NoEffect spec.nodePools[l4].taints[nvidia.com/gpu]"]
has:
  pool/l4/1 ~.nodeConfig.taint: null
  status schedulablePools[l4].pod.tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
---
name: with no cluster named, it is found by label, and status says so
set: {spec.cluster.gke.clusterName: null}
problems: [Notice LookingForCluster spec.cluster.gke.clusterName]
says: [modelplane.ai/cluster=prod]
has: {pool/l4/1 ~.clusterSelector: {matchLabels: {modelplane.ai/cluster: prod}}, pool/l4/1 ~.cluster: null}
---
name: an Arm CPU pool tolerates GKE's architecture taint, and cannot wake from zero
set:
  l4 spec:
    provisioning: {provider: GKE, gke: {machineType: c4a-standard-8}}
    devices: [{name: cpu, driver: dra.cpu, deviceClassName: dra.cpu, capacity: {cpu: {value: "6"}}}]
problems: ["Warning CannotWakeFromZero spec.nodePools[l4].minNodeCount"]
has:
  pool/l4/1 ~.nodeConfig.taint: [{key: modelplane.ai/cpu, value: "true", effect: NO_SCHEDULE}]
  pool/l4/1 ~.nodeConfig.guestAccelerator: null
  status schedulablePools[l4].pod.tolerations[0].key: kubernetes.io/arch
---
name: spot, tags, a service account and credentials
set:
  spec.nodePools[l4].capacityType: Spot
  spec.nodePools[l4].tags: {team: ml}
  spec.cluster.gke.serviceAccount: nodes@acme.iam.gserviceaccount.com
  spec.cluster.gke.credentials: {type: ProviderConfig, name: acme}
has:
  pool/l4/1 ~.nodeConfig.spot: true
  pool/l4/1 ~.nodeConfig.resourceLabels: {team: ml}
  pool/l4/1 ~.nodeConfig.serviceAccount: nodes@acme.iam.gserviceaccount.com
  pool/l4/1 spec.providerConfigRef: {kind: ProviderConfig, name: acme}
---
name: a tag that GKE would refuse
set: {"spec.nodePools[l4].tags": {Team: ML}}
problems: ["Error InvalidField spec.nodePools[l4].tags.Team"]
---
name: a shared reservation, which is protected from deletion
add:
- apiVersion: modelplane.ai/v1alpha1
  kind: CapacityReservation
  metadata: {name: held}
  spec: {provider: GKE, gke: {zone: us-central1-a, name: l4s, project: central}}
set: {"spec.nodePools[l4].reservationRef": {name: held}}
has:
  pool/l4/1 ~.nodeConfig.reservationAffinity:
    consumeReservationType: SPECIFIC_RESERVATION
    key: compute.googleapis.com/reservation-name
    values: [projects/central/reservations/l4s]
  protect/capacityreservation/held spec.of.resourceRef.name: held
  protect/inferenceclass/l4 spec.replayDeletion: true
---
name: a reservation in another zone
add:
- apiVersion: modelplane.ai/v1alpha1
  kind: CapacityReservation
  metadata: {name: held}
  spec: {provider: GKE, gke: {zone: us-central1-c, name: l4s}}
set: {"spec.nodePools[l4].reservationRef": {name: held}}
problems: ["Error ReservationMismatch spec.nodePools[l4].zones"]
says: [us-central1-c]
---
name: a reservation that does not exist never falls back to on-demand
set: {"spec.nodePools[l4].reservationRef": {name: held}}
problems: ["Error ReservationNotFound spec.nodePools[l4].reservationRef.name"]
lacks: [pool/l4/1]
---
name: what GKE lacks is refused
set:
  spec.nodePools[l4].fabric: {type: EFA}
  spec.nodePools[l4].capacityBlock: {capacityReservationId: cr-0a}
problems:
- Error Unsupported spec.nodePools[l4].fabric
- Error Unsupported spec.nodePools[l4].capacityBlock
---
name: the driver is installed where GKE keeps it, under a quota, on our pools alone
set:
  spec.dra: {installDrivers: true}
  spec.nodePools[l4].taints: [{key: team, value: ml, effect: NoExecute}]
has:
  release/dra-driver-nvidia-gpu metadata.annotations[crossplane.io/external-name]: dra-driver-nvidia-gpu
  release/dra-driver-nvidia-gpu ~.values:
    gpuResourcesEnabledOverride: true
    resources: {computeDomains: {enabled: false}}
    nvidiaDriverRoot: /home/kubernetes/bin/nvidia
    featureGates: {}
    kubeletPlugin:
      tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      - {key: team, operator: Exists, effect: NoExecute}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: modelplane.ai/pool, operator: In, values: [l4]}]}]
  resourcequota/nvidia-dra-driver/dra-driver-nvidia-gpu-critical-pods ~.manifest.spec.hard: {pods: "1000"}
  status draDrivers[0].installedByFunction: true
---
name: a provider config that exists is used as it is
set: {spec.cluster.access: {providerConfigRef: {name: prod}}}
has: {deviceclass/l4 spec.providerConfigRef: {kind: ClusterProviderConfig, name: prod}}
lacks: [support/provider-config/kubernetes]
---
name: with no access given, the Secret is named after the XR
set: {spec.cluster.access: null}
has:
  support/provider-config/kubernetes spec:
    credentials:
      source: Secret
      secretRef: {namespace: modelplane-system, name: prod-kubeconfig, key: kubeconfig}
---
name: the serving stack's fields get one notice
set:
  spec.stack: Dynamo
  spec.taints: [{key: maintenance, effect: NoSchedule}]
  spec.placement: {metadata: {labels: {region: us}}}
problems: [Notice NoEffect spec]
says: ["stack, placement, taints"]
