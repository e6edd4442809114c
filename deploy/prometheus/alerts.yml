# Alerts on oms-gateway; docs/operations.md says what to do on each. They need a scrape at least every 15 s.
# critical: orders can't be traded or recorded as they should. warning: look before that happens.

groups:
  - name: ordergate
    rules:
      - alert: OrdergateDown
        expr: up{job="ordergate"} == 0
        for: 15s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes"

      # A node of a pair that is not meant to trade has alerts of its own.
      - alert: OrdergateNotReady
        expr: |
          ordergate_ready == 0
            unless ignoring (state) ordergate_cluster_state{state!~"alone|paired"} == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is running, but has not begun to take orders"

      - alert: OrdergateThreadStuck
        expr: ordergate_thread_silence_seconds > 5
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.thread }} of {{ $labels.instance }} has stood still for {{ $value | humanizeDuration }}"

      - alert: OrdergateLineDown
        expr: |
          ordergate_line_state{state="up"} == 0
            unless ignoring (state) ordergate_line_state{state=~"closed|stopped"} == 1
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "Line {{ $labels.line }} of {{ $labels.instance }} is not up"

      - alert: OrdergateLineStopped
        expr: ordergate_line_state{state="stopped"} == 1
        for: 15s
        labels: { severity: critical }
        annotations:
          summary: "Line {{ $labels.line }} of {{ $labels.instance }} stays down until `line start`"

      - alert: OrdergateFilesStale
        expr: ordergate_stale_product_files > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has {{ $value }} stale product files"

      - alert: OrdergateFilesRefused
        expr: ordergate_reference_files_refused == 1
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has refused its latest files, and trades with what it had"

      - alert: OrdergateDroppedPosition
        expr: ordergate_dropped_positions > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has {{ $value }} positions whose account or symbol is no longer listed"

      - alert: OrdergateLineFlapping
        expr: increase(ordergate_line_losses_total[10m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "Line {{ $labels.line }} of {{ $labels.instance }} keeps dropping"

      - alert: OrdergateLineNearLock
        expr: ordergate_line_lock_ratio >= 0.33
        labels: { severity: warning }
        annotations:
          summary: "Line {{ $labels.line }} of {{ $labels.instance }} is {{ $value | humanizePercentage }} of the way to a lock for {{ $labels.cause }}"

      - alert: OrdergateClockOff
        expr: increase(ordergate_line_clock_warnings_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "The exchange finds the clock of {{ $labels.instance }} off by over 0.5 s"

      - alert: OrdergateBulletin
        expr: increase(ordergate_line_bulletins_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "Line {{ $labels.line }} of {{ $labels.instance }} has brought a bulletin from the exchange"

      - alert: OrdergateUnanswered
        expr: |
          min_over_time(ordergate_unanswered_requests[30s]) > 0
            and sum without (event) (increase(ordergate_reports_total[30s])) == 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has requests out, and has had no answer for 30 s"

      - alert: OrdergateHalted
        expr: ordergate_halts > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has a halt in force ({{ $labels.scope }})"

      # Not increase(): such orders are usually found just after a start, before the counter's first scrape.
      - alert: OrdergateUnknownFate
        expr: ordergate_unknown_fate_orders_total > 0 and ignoring (scope) ordergate_halts{scope="account"} > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} order(s) of {{ $labels.instance }} may have traded unseen; reconcile their accounts"

      - alert: OrdergateOrderReinstated
        expr: increase(ordergate_reinstated_orders_total[10m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} had called an order gone, but the exchange has it"

      - alert: OrdergateJournalFailing
        expr: ordergate_journal_failing == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot write its log, and refuses new orders"

      - alert: OrdergateJournalBehind
        expr: ordergate_journal_unwritten_bytes / ordergate_journal_capacity_bytes > 0.25
        for: 15s
        labels: { severity: warning }
        annotations:
          summary: "The journal ring of {{ $labels.instance }} is {{ $value | humanizePercentage }} full; new orders stop at half"

      - alert: OrdergateBacklog
        expr: ordergate_ring_depth / ignoring (ring) group_left ordergate_ring_capacity > 0.2
        for: 30s
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.ring }} ring of {{ $labels.instance }} stays {{ $value | humanizePercentage }} full"

      - alert: OrdergateQueueFilling
        expr: ordergate_queued_requests / ordergate_queue_capacity > 0.5
        for: 15s
        labels: { severity: warning }
        annotations:
          summary: "The queue for the lines of {{ $labels.instance }} is {{ $value | humanizePercentage }} full"

      - alert: OrdergateCapacityLow
        expr: ordergate_orders / ordergate_orders_capacity > 0.8
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has used {{ $value | humanizePercentage }} of capacity.orders"

      - alert: OrdergateOrderNumbersLow
        expr: ordergate_order_numbers_left <= ordergate_orders / 4
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has {{ $value }} order numbers left today"

      - alert: OrdergateRejects
        expr: |
          rate(ordergate_rejects_total{reason!="too_late"}[5m])
            / ignoring (reason) group_left sum without (kind) (rate(ordergate_requests_total[5m])) > 0.1
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the requests to {{ $labels.instance }} are rejected as {{ $labels.reason }}"

      - alert: OrdergateSlow
        expr: histogram_quantile(0.99, rate(ordergate_stage_seconds_bucket{stage="t1_t2"}[5m])) > 0.001
        for: 10m # longer than one burst stays in the window
        labels: { severity: warning }
        annotations:
          summary: "One request in a hundred spends over 1 ms in {{ $labels.instance }}"

      - alert: OrdergateCoreStalls
        expr: rate(ordergate_stall_seconds_total{kind=~"core|process"}[5m]) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.kind }} of {{ $labels.instance }} stands still {{ $value | humanizePercentage }} of the time"

  # The label `pair` comes from prometheus.yml. Without it, all nodes of a job count as one pair.
  - name: ordergate-pair
    rules:
      # A standby in sync shows that there is a primary, even one that can't be scraped.
      - alert: OrdergateNoPrimary
        expr: max by (job, pair) (ordergate_cluster_state{state!~"waiting|catching-up"}) == 0
        for: 15s
        labels: { severity: critical }
        annotations:
          summary: "The pair {{ with $labels.pair }}{{ . }} {{ end }}has no primary, so no order can be sent or cancelled"

      - alert: OrdergateIsolated
        expr: ordergate_cluster_state{state="isolated"} == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} reaches neither etcd nor its standby, and has stopped trading"

      - alert: OrdergateStateCheckFailed
        expr: increase(ordergate_cluster_state_checks_total{result="failed"}[10m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} reports that the standby's state differed from the primary's"

      - alert: OrdergateNoStandby
        expr: ordergate_cluster_state{state="alone"} == 1
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has no standby in sync"

      - alert: OrdergateEtcdLost
        expr: ordergate_cluster_etcd_reached == 0
        for: 15s
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot reach etcd"

      # A sum, because a node that fails to join goes to and fro between the two states.
      - alert: OrdergateNodeNotInSync
        expr: sum without (state) (ordergate_cluster_state{state=~"waiting|catching-up"}) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has been waiting or catching up for 5 minutes"

      # A node that has just started shows term 0 until it has read etcd, which is no takeover.
      - alert: OrdergateTakeover
        expr: |
          max by (job, pair) (ordergate_cluster_term)
            > min by (job, pair) (min_over_time((ordergate_cluster_term > 0)[10m:15s]))
        labels: { severity: warning }
        annotations:
          summary: "The pair {{ with $labels.pair }}{{ . }} {{ end }}has a new primary, in term {{ $value }}"
