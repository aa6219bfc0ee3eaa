# Prometheus rules for Ingot. docs/monitoring.md explains them.
# Every controller replica reports the whole fleet, so those gauges are combined with max before anything is summed.
groups:
  - name: ingot-machines
    rules:
      - alert: IngotServerQuarantined
        expr: max(ingot_servers{phase="Quarantined"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} Server(s) could not be wiped. Read status.lastWipe, mend the disk, then run the command in the Ready condition."
      - alert: IngotServerHeld
        expr: max by (reason) (ingot_servers_not_ready{phase="Held", reason!~"Paused|NotAccepted"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} Server(s) may hold data and wait for a decision ({{ $labels.reason }}). Find them with kubectl get servers -o wide, and follow the Ready condition."
      - alert: IngotReleaseWaiting
        expr: max by (reason) (ingot_servers_not_ready{phase="Released", reason=~"AwaitingApproval|HourlyLimit"}) > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "The wipe of {{ $value }} released Server(s) is held back ({{ $labels.reason }}). If their claims were deleted by mistake, create them again."
      - alert: IngotServerStuck
        expr: >-
          max by (phase, reason) (ingot_servers_not_ready{phase=~"Wiping|Available|Provisioning",
          reason!~"Wiping|RetryingWipe|Releasing|PoweringOff|Paused|Powered.+ByRequest"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} Server(s) are stuck in {{ $labels.phase }} ({{ $labels.reason }}). Find them with kubectl get servers -o wide, and follow the Ready condition."
      - alert: IngotWipeSlow
        expr: max(ingot_servers_longest_in_phase_seconds{phase="Wiping"}) > 24 * 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A Server has been Wiping for {{ $value | humanizeDuration }}. Find it by status.phaseSince, and see with ingot timeline whether it makes progress."
      - alert: IngotProvisioningSlow
        expr: max(ingot_servers_longest_in_phase_seconds{phase="Provisioning"}) > 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A Server has been Provisioning for {{ $value | humanizeDuration }}. Check its console; if it is installed, annotate its claim ingot.dev/installed=true."
      - alert: IngotClaimsPending
        expr: max(ingot_claims{phase="Pending"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} claim(s) have no server. Read the reason in kubectl get serverclaims -A, then add servers or correct the claim."
      - alert: IngotOffersNeverFetched
        expr: sum by (outcome) (increase(ingot_boot_offers_total{outcome=~"program-not-fetched|script-not-fetched"}[30m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Machines were offered a boot and never came for it ({{ $labels.outcome }}). boot-service's log has their MACs. Check that they get an address, and reach global.endpoint by TFTP and HTTP."
      - alert: IngotSubnetHasNoAddress
        expr: sum by (subnet, reason) (increase(ingot_boot_dhcp_unserved_total[30m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Subnet {{ $labels.subnet }} left machines without an address ({{ $labels.reason }}). boot-service's log has their MACs and the remedy. For a full pool, widen spec.dhcp.pools."
      - alert: IngotDiscoveryRefused
        expr: sum by (reason) (increase(ingot_discoveries_refused_total[30m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "New machines are refused because too many Servers are unaccepted ({{ $labels.reason }}). Accept the real ones and delete the made-up ones, or raise agent-api's --max-unaccepted-servers."
      - alert: IngotAssetFetchFailing
        expr: sum(increase(ingot_boot_asset_fetches_total{result!="Ready"}[15m])) > 0
        for: 20m
        labels: { severity: warning }
        annotations:
          summary: "boot-service cannot fetch an Environment's kernel or initrd. Read the cause in kubectl describe environments, and correct the URL, checksum, mirror or proxy."
      - alert: IngotBmcErrors
        expr: sum by (driver, reason) (increase(ingot_bmc_errors_total[15m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "Calls to BMCs keep failing ({{ $labels.driver }}, {{ $labels.reason }}). Find the Servers by status.powerControl.error, and check their BMC's address, login and network."
      - alert: IngotBmcSlow
        expr: histogram_quantile(0.9, sum by (driver, le) (rate(ingot_bmc_call_duration_seconds_bucket[15m]))) > 2.5
        for: 30m
        labels: { severity: info }
        annotations:
          summary: "One in ten {{ $labels.driver }} calls takes over 2.5 s. Check the management network for packet loss, and reset slow BMCs."
  - name: ingot-services
    rules:
      - alert: IngotServiceDown
        expr: >-
          absent(ingot_build_info{component="controller"})
          or absent(ingot_build_info{component="agent-api"})
          or absent(ingot_build_info{component="boot-service"})
          or absent(ingot_build_info{component="metadata-service"})
          or absent(ingot_build_info{component="power-service"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "No replica of {{ $labels.component }} is scraped. Check the pods of ingot-{{ $labels.component }}, and that Prometheus can reach their health port."
      - alert: IngotEndpointUnserved
        expr: max(ingot_boot_endpoint_local) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "No replica of boot-service runs on a node that has global.endpoint, so no machine can boot. Pin it to that node with boot-service.nodeSelector."
      - alert: IngotKeyRotationLate
        expr: max(ingot_key_rotation_late_seconds) > 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The next step of key rotation is {{ $value | humanizeDuration }} late. Read the controller's log, and check that nothing overwrites the webhook's caBundle or the Secret ingot-boot-keys."
      - alert: IngotNoLeader
        expr: max by (lease) (ingot_leader) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "No replica holds the Lease {{ $labels.lease }}, so its work has stopped. Check that service's log, and its right to write Leases."
      - alert: IngotPowerReplicaIdle
        expr: max by (instance) (ingot_power_replicas) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "power-service at {{ $labels.instance }} has no Lease, so it drives no BMC. Check its log, and its right to write Leases."
      - alert: IngotTunnelDown
        # link-service is optional, so only one that was there lately is missed.
        expr: (max(ingot_link_tunnel_up) or 0 * max(max_over_time(ingot_link_tunnel_up[6h]))) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "No replica of link-service holds the SideroLink tunnels, so Talos's events and logs do not arrive. Check the pods of ingot-link-service; their log has the cause."
      - alert: IngotTunnelRefused
        expr: sum by (code) (increase(ingot_link_calls_total{method="Provision", code=~"Unauthenticated|PermissionDenied|FailedPrecondition"}[10m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "A machine keeps being refused its SideroLink tunnel ({{ $labels.code }}). Search link-service's log for Refused a tunnel, which has the Server and the remedy."
      - alert: IngotTenantDown
        expr: max(ingot_tenants{state="NotReady"}) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} hosted control plane(s) have no API server. kubectl get tcp -A shows which, and kubectl describe why."
      - alert: IngotDataStoreDown
        expr: max(ingot_data_stores{ready="false"}) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} DataStore(s) are not Ready. kubectl describe datastores has the cause and the remedy."
      - alert: IngotMigrationSlow
        expr: max(ingot_tenants{state="Migrating"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "A hosted control plane is still migrating, and may be refusing writes. kubectl get tcp -A shows which, and kubectl describe its step."
      - alert: IngotPolicyBroken
        expr: max by (reason) (ingot_addon_compliances{reason!="Ready"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} AddonCompliance(s) cannot be used ({{ $labels.reason }}), so add-ons may be neither installed nor repaired. kubectl describe addoncompliances has the remedy."
      - alert: IngotAddonNotReady
        expr: max by (reason) (ingot_cluster_addons{reason!~"Ready|Paused|DependencyNotReady"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} add-on(s) are not Ready on a cluster ({{ $labels.reason }}). kubectl get clusteraddons -A -o wide shows which, and why."
      - alert: IngotCacheStale
        expr: max by (instance) (ingot_cache_stale) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is cut off from the API server. Check the API server, the CRDs and the service's role; its log has the error."
      - alert: IngotQueueBacklog
        # A standby keeps its keys without working on them.
        expr: max by (controller) (ingot_queue_depth unless on (instance) ingot_leader == 0) > 50
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.controller }} queue holds {{ $value }} keys and is not draining. Look at the API server's latency and that service's CPU, or add replicas if it is power-service."
      - alert: IngotReconcileErrors
        expr: sum by (controller) (increase(ingot_reconciles_total{result="error"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Reconciles of {{ $labels.controller }} keep failing. Search the services' logs for Reconcile failed, which has the object and the error."
      - alert: IngotTimelineDown
        # A service with timelines turned off has never published or dropped anything.
        expr: >-
          count(ingot_timeline_connected == 0
          and on (instance) sum by (instance) (ingot_timeline_events_total) > 0) > 0
        for: 15m
        labels: { severity: info }
        annotations:
          summary: "{{ $value }} replica(s) cannot reach NATS. Machines still boot, but timelines have gaps. Check the NATS pod and its login Secret."
