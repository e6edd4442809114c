# For `promtool test rules`. In each case gateway a is in trouble, and gateway b comes close but is not.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 15s

tests:
  - interval: 15s
    input_series:
      - { series: 'up{instance="a",job="ordergate"}', values: 1 0 0 }
      - { series: 'up{instance="b",job="ordergate"}', values: 1 1 0 }
      - { series: 'up{instance="c",job="other"}', values: 0 0 0 }
    alert_rule_test:
      - { alertname: OrdergateDown, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateDown
        eval_time: 30s
        exp_alerts:
          - exp_labels: { instance: a, job: ordergate, severity: critical }
            exp_annotations: { summary: "a does not answer scrapes" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_ready{instance="a"}', values: 0x4 }
      - { series: 'ordergate_ready{instance="b"}', values: 0 0 0 1 1 }
    alert_rule_test:
      - { alertname: OrdergateNotReady, eval_time: 45s, exp_alerts: [] }
      - alertname: OrdergateNotReady
        eval_time: 1m
        exp_alerts:
          - exp_labels: { instance: a, severity: critical }
            exp_annotations: { summary: "a is running, but has not begun to take orders" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_thread_silence_seconds{instance="a",thread="oms-core"}', values: 1 12 }
      - { series: 'ordergate_thread_silence_seconds{instance="b",thread="oms-core"}', values: 1 1.1 }
    alert_rule_test:
      - { alertname: OrdergateThreadStuck, eval_time: 0s, exp_alerts: [] }
      - alertname: OrdergateThreadStuck
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, thread: oms-core, severity: critical }
            exp_annotations: { summary: "oms-core of a has stood still for 12s" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_line_state{instance="a",line="279/50",system="futures-day",state="up"}', values: 1 0 0 0 }
      - { series: 'ordergate_line_state{instance="b",line="279/50",system="futures-day",state="up"}', values: 1 0 0 0 }
      - { series: 'ordergate_line_state{instance="a",line="279/50",system="futures-day",state="stopped"}', values: 0 0 0 0 }
      - { series: 'ordergate_line_state{instance="b",line="279/50",system="futures-day",state="stopped"}', values: 0 1 1 1 }
      - { series: 'ordergate_line_state{instance="a",line="279/50",system="futures-day",state="closed"}', values: 0 0 0 0 }
      - { series: 'ordergate_line_state{instance="b",line="279/50",system="futures-day",state="closed"}', values: 0 0 0 0 }
      # A closed line raises nothing, and doesn't hide one that is down.
      - { series: 'ordergate_line_state{instance="a",line="279/51",system="futures-after-hours",state="up"}', values: 0x3 }
      - { series: 'ordergate_line_state{instance="a",line="279/51",system="futures-after-hours",state="stopped"}', values: 0x3 }
      - { series: 'ordergate_line_state{instance="a",line="279/51",system="futures-after-hours",state="closed"}', values: 1x3 }
    alert_rule_test:
      - { alertname: OrdergateLineDown, eval_time: 30s, exp_alerts: [] }
      - alertname: OrdergateLineDown
        eval_time: 45s
        exp_alerts:
          - exp_labels: { instance: a, line: 279/50, system: futures-day, state: up, severity: critical }
            exp_annotations: { summary: "Line 279/50 of a is not up" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_line_state{instance="a",line="279/50",system="futures-day",state="stopped"}', values: 0 1 1 }
      - { series: 'ordergate_line_state{instance="b",line="279/50",system="futures-day",state="stopped"}', values: 0 0 1 }
    alert_rule_test:
      - { alertname: OrdergateLineStopped, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateLineStopped
        eval_time: 30s
        exp_alerts:
          - exp_labels: { instance: a, line: 279/50, system: futures-day, state: stopped, severity: critical }
            exp_annotations: { summary: "Line 279/50 of a stays down until `line start`" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_line_losses_total{instance="a",line="279/50",system="futures-day"}', values: 0x40 1 2 3 }
      - { series: 'ordergate_line_losses_total{instance="b",line="279/50",system="futures-day"}', values: 7x40 8 0 1 }
    alert_rule_test:
      - { alertname: OrdergateLineFlapping, eval_time: 10m30s, exp_alerts: [] }
      - alertname: OrdergateLineFlapping
        eval_time: 10m45s
        exp_alerts:
          - exp_labels: { instance: a, line: 279/50, system: futures-day, severity: warning }
            exp_annotations: { summary: "Line 279/50 of a keeps dropping" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_line_lock_ratio{instance="a",line="279/50",system="futures-day",cause="refused_logons"}', values: 0 0.3333 0 }
      - { series: 'ordergate_line_lock_ratio{instance="b",line="279/50",system="futures-day",cause="disconnections"}', values: 0.32x2 }
    alert_rule_test:
      - { alertname: OrdergateLineNearLock, eval_time: 0s, exp_alerts: [] }
      - alertname: OrdergateLineNearLock
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, line: 279/50, system: futures-day, cause: refused_logons, severity: warning }
            exp_annotations: { summary: "Line 279/50 of a is 33.33% of the way to a lock for refused_logons" }
      - { alertname: OrdergateLineNearLock, eval_time: 30s, exp_alerts: [] }

  - interval: 15s
    input_series:
      - { series: 'ordergate_line_clock_warnings_total{instance="a",line="279/50",system="futures-day"}', values: 0 0 4 }
      - { series: 'ordergate_line_clock_warnings_total{instance="b",line="279/50",system="futures-day"}', values: 9 9 0 }
    alert_rule_test:
      - { alertname: OrdergateClockOff, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateClockOff
        eval_time: 30s
        exp_alerts:
          - exp_labels: { instance: a, line: 279/50, system: futures-day, severity: warning }
            exp_annotations: { summary: "The exchange finds the clock of a off by over 0.5 s" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_line_bulletins_total{instance="a",line="279/50",system="futures-day"}', values: 0 0 1x44 }
      - { series: 'ordergate_line_bulletins_total{instance="b",line="279/50",system="futures-day"}', values: 2 2 0x44 }
    alert_rule_test:
      - { alertname: OrdergateBulletin, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateBulletin
        eval_time: 30s
        exp_alerts:
          - exp_labels: { instance: a, line: 279/50, system: futures-day, severity: warning }
            exp_annotations: { summary: "Line 279/50 of a has brought a bulletin from the exchange" }
      - { alertname: OrdergateBulletin, eval_time: 11m, exp_alerts: [] }

  # Gateway a has found the orders before its first scrape, and is resumed later.
  - interval: 15s
    input_series:
      - { series: 'ordergate_unknown_fate_orders_total{instance="a"}', values: 2 2 }
      - { series: 'ordergate_unknown_fate_orders_total{instance="b"}', values: 0 0 }
      - { series: 'ordergate_halts{instance="a",scope="account"}', values: 1 0 }
      - { series: 'ordergate_halts{instance="b",scope="account"}', values: 1 1 }
    alert_rule_test:
      - alertname: OrdergateUnknownFate
        eval_time: 0s
        exp_alerts:
          - exp_labels: { instance: a, severity: critical }
            exp_annotations: { summary: "2 order(s) of a may have traded unseen; reconcile their accounts" }
      - { alertname: OrdergateUnknownFate, eval_time: 15s, exp_alerts: [] }

  - interval: 15s
    input_series:
      - { series: 'ordergate_unanswered_requests{instance="a"}', values: 0 2x4 }
      - { series: 'ordergate_unanswered_requests{instance="b"}', values: 0 2x4 }
      - { series: 'ordergate_reports_total{instance="a",event="accepted"}', values: 5x5 }
      - { series: 'ordergate_reports_total{instance="b",event="accepted"}', values: 5+1x5 }
      - { series: 'ordergate_reports_total{instance="a",event="fill"}', values: 0x5 }
      - { series: 'ordergate_reports_total{instance="b",event="fill"}', values: 0x5 }
    alert_rule_test:
      - { alertname: OrdergateUnanswered, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateUnanswered
        eval_time: 1m
        exp_alerts:
          - exp_labels: { instance: a, severity: critical }
            exp_annotations: { summary: "a has requests out, and has had no answer for 30 s" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_halts{instance="a",scope="account"}', values: 0 2 }
      - { series: 'ordergate_halts{instance="b",scope="account"}', values: 0 0 }
    alert_rule_test:
      - { alertname: OrdergateHalted, eval_time: 0s, exp_alerts: [] }
      - alertname: OrdergateHalted
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, scope: account, severity: warning }
            exp_annotations: { summary: "a has a halt in force (account)" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_reinstated_orders_total{instance="a"}', values: 0 0 1 }
    alert_rule_test:
      - { alertname: OrdergateOrderReinstated, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateOrderReinstated
        eval_time: 30s
        exp_alerts:
          - exp_labels: { instance: a, severity: critical }
            exp_annotations: { summary: "a had called an order gone, but the exchange has it" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_journal_failing{instance="a"}', values: 0 1 }
      - { series: 'ordergate_journal_failing{instance="b"}', values: 0 0 }
    alert_rule_test:
      - { alertname: OrdergateJournalFailing, eval_time: 0s, exp_alerts: [] }
      - alertname: OrdergateJournalFailing
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, severity: critical }
            exp_annotations: { summary: "a cannot write its log, and refuses new orders" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_journal_unwritten_bytes{instance="a"}', values: 30 30 }
      - { series: 'ordergate_journal_unwritten_bytes{instance="b"}', values: 0 40 }
      - { series: 'ordergate_journal_capacity_bytes{instance="a"}', values: 100x1 }
      - { series: 'ordergate_journal_capacity_bytes{instance="b"}', values: 100x1 }
    alert_rule_test:
      - { alertname: OrdergateJournalBehind, eval_time: 0s, exp_alerts: [] }
      - alertname: OrdergateJournalBehind
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, severity: warning }
            exp_annotations: { summary: "The journal ring of a is 30% full; new orders stop at half" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_ring_depth{instance="a",ring="inbound"}', values: 4096x2 }
      - { series: 'ordergate_ring_depth{instance="b",ring="inbound"}', values: 8192 0 8192 }
      - { series: 'ordergate_ring_depth{instance="a",ring="outbound"}', values: 0x2 }
      - { series: 'ordergate_ring_depth{instance="b",ring="outbound"}', values: 0x2 }
      - { series: 'ordergate_ring_capacity{instance="a"}', values: 16384x2 }
      - { series: 'ordergate_ring_capacity{instance="b"}', values: 16384x2 }
    alert_rule_test:
      - { alertname: OrdergateBacklog, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateBacklog
        eval_time: 30s
        exp_alerts:
          - exp_labels: { instance: a, ring: inbound, severity: warning }
            exp_annotations: { summary: "The inbound ring of a stays 25% full" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_queued_requests{instance="a"}', values: 60 60 }
      - { series: 'ordergate_queued_requests{instance="b"}', values: 50 50 }
      - { series: 'ordergate_queue_capacity{instance="a"}', values: 100x1 }
      - { series: 'ordergate_queue_capacity{instance="b"}', values: 100x1 }
    alert_rule_test:
      - { alertname: OrdergateQueueFilling, eval_time: 0s, exp_alerts: [] }
      - alertname: OrdergateQueueFilling
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, severity: warning }
            exp_annotations: { summary: "The queue for the lines of a is 60% full" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_orders{instance="a"}', values: 80 81 }
      - { series: 'ordergate_orders{instance="b"}', values: 80 80 }
      - { series: 'ordergate_orders_capacity{instance="a"}', values: 100x1 }
      - { series: 'ordergate_orders_capacity{instance="b"}', values: 100x1 }
    alert_rule_test:
      - { alertname: OrdergateCapacityLow, eval_time: 0s, exp_alerts: [] }
      - alertname: OrdergateCapacityLow
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, severity: warning }
            exp_annotations: { summary: "a has used 81% of capacity.orders" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_order_numbers_left{instance="a"}', values: 21 20 }
      - { series: 'ordergate_order_numbers_left{instance="b"}', values: 21 21 }
      - { series: 'ordergate_orders{instance="a"}', values: 79 80 }
      - { series: 'ordergate_orders{instance="b"}', values: 79 79 }
    alert_rule_test:
      - { alertname: OrdergateOrderNumbersLow, eval_time: 0s, exp_alerts: [] }
      - alertname: OrdergateOrderNumbersLow
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, severity: warning }
            exp_annotations: { summary: "a has 20 order numbers left today" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_requests_total{instance="a",kind="new"}', values: 0+60x20 }
      - { series: 'ordergate_requests_total{instance="b",kind="new"}', values: 0+60x20 }
      - { series: 'ordergate_requests_total{instance="a",kind="cancel"}', values: 0+40x20 }
      - { series: 'ordergate_requests_total{instance="b",kind="cancel"}', values: 0+40x20 }
      - { series: 'ordergate_rejects_total{instance="a",reason="max_position"}', values: 0+20x20 }
      - { series: 'ordergate_rejects_total{instance="b",reason="max_position"}', values: 0+9x20 }
      - { series: 'ordergate_rejects_total{instance="a",reason="too_late"}', values: 0x20 }
      - { series: 'ordergate_rejects_total{instance="b",reason="too_late"}', values: 0+40x20 }
    alert_rule_test:
      - { alertname: OrdergateRejects, eval_time: 2m, exp_alerts: [] }
      - alertname: OrdergateRejects
        eval_time: 5m
        exp_alerts:
          - exp_labels: { instance: a, reason: max_position, severity: warning }
            exp_annotations: { summary: "20% of the requests to a are rejected as max_position" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_stage_seconds_bucket{instance="a",stage="t1_t2",le="0.001"}', values: 0+980x60 }
      - { series: 'ordergate_stage_seconds_bucket{instance="b",stage="t1_t2",le="0.001"}', values: 0+995x60 }
      - { series: 'ordergate_stage_seconds_bucket{instance="a",stage="t1_t2",le="0.002"}', values: 0+1000x60 }
      - { series: 'ordergate_stage_seconds_bucket{instance="b",stage="t1_t2",le="0.002"}', values: 0+1000x60 }
      - { series: 'ordergate_stage_seconds_bucket{instance="a",stage="t1_t2",le="+Inf"}', values: 0+1000x60 }
      - { series: 'ordergate_stage_seconds_bucket{instance="b",stage="t1_t2",le="+Inf"}', values: 0+1000x60 }
    alert_rule_test:
      - { alertname: OrdergateSlow, eval_time: 10m, exp_alerts: [] }
      - alertname: OrdergateSlow
        eval_time: 11m
        exp_alerts:
          - exp_labels: { instance: a, stage: t1_t2, severity: warning }
            exp_annotations: { summary: "One request in a hundred spends over 1 ms in a" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_stall_seconds_total{instance="a",kind="core"}', values: 0+0.3x60 }
      - { series: 'ordergate_stall_seconds_total{instance="b",kind="core"}', values: 0+0.1x60 }
      - { series: 'ordergate_stall_seconds_total{instance="a",kind="line_full"}', values: 0x60 }
      - { series: 'ordergate_stall_seconds_total{instance="b",kind="line_full"}', values: 0+5x60 }
    alert_rule_test:
      - { alertname: OrdergateCoreStalls, eval_time: 5m, exp_alerts: [] }
      - alertname: OrdergateCoreStalls
        eval_time: 10m
        exp_alerts:
          - exp_labels: { instance: a, kind: core, severity: warning }
            exp_annotations: { summary: "The core of a stands still 2% of the time" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_stale_product_files{instance="a"}', values: 0 2 }
      - { series: 'ordergate_reference_files_refused{instance="a"}', values: 0 1 }
      - { series: 'ordergate_dropped_positions{instance="a"}', values: 0 3 }
    alert_rule_test:
      - { alertname: OrdergateFilesStale, eval_time: 0s, exp_alerts: [] }
      - { alertname: OrdergateFilesRefused, eval_time: 0s, exp_alerts: [] }
      - { alertname: OrdergateDroppedPosition, eval_time: 0s, exp_alerts: [] }
      - alertname: OrdergateFilesStale
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, severity: warning }
            exp_annotations: { summary: "a has 2 stale product files" }
      - alertname: OrdergateFilesRefused
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, severity: warning }
            exp_annotations: { summary: "a has refused its latest files, and trades with what it had" }
      - alertname: OrdergateDroppedPosition
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, severity: warning }
            exp_annotations: { summary: "a has 3 positions whose account or symbol is no longer listed" }

  # A healthy pair raises nothing, though its standby is not ready.
  - interval: 15s
    input_series:
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="waiting"}', values: 0x40 }
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="catching-up"}', values: 0x40 }
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="standby"}', values: 0x40 }
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="alone"}', values: 0x40 }
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="paired"}', values: 1x40 }
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="isolated"}', values: 0x40 }
      - { series: 'ordergate_cluster_state{instance="b",pair="north",state="waiting"}', values: 0x40 }
      - { series: 'ordergate_cluster_state{instance="b",pair="north",state="catching-up"}', values: 0x40 }
      - { series: 'ordergate_cluster_state{instance="b",pair="north",state="standby"}', values: 1x40 }
      - { series: 'ordergate_cluster_state{instance="b",pair="north",state="alone"}', values: 0x40 }
      - { series: 'ordergate_cluster_state{instance="b",pair="north",state="paired"}', values: 0x40 }
      - { series: 'ordergate_cluster_state{instance="b",pair="north",state="isolated"}', values: 0x40 }
      - { series: 'ordergate_ready{instance="a",pair="north"}', values: 1x40 }
      - { series: 'ordergate_cluster_term{instance="a",pair="north"}', values: 3x40 }
      - { series: 'ordergate_cluster_etcd_reached{instance="a",pair="north"}', values: 1x40 }
      - { series: 'ordergate_ready{instance="b",pair="north"}', values: 0x40 }
      - { series: 'ordergate_cluster_term{instance="b",pair="north"}', values: 3x40 }
      - { series: 'ordergate_cluster_etcd_reached{instance="b",pair="north"}', values: 1x40 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 10m, exp_samples: [] }

  - interval: 15s
    input_series:
      - { series: 'ordergate_ready{instance="a",pair="north"}', values: 0x4 }
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="paired"}', values: 1x4 }
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="standby"}', values: 0x4 }
      - { series: 'ordergate_ready{instance="b",pair="north"}', values: 0x4 }
      - { series: 'ordergate_cluster_state{instance="b",pair="north",state="standby"}', values: 1x4 }
    alert_rule_test:
      - alertname: OrdergateNotReady
        eval_time: 1m
        exp_alerts:
          - exp_labels: { instance: a, pair: north, severity: critical }
            exp_annotations: { summary: "a is running, but has not begun to take orders" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="standby"}', values: 1 0 0 }
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="waiting"}', values: 0 1 1 }
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="alone"}', values: 0 0 0 }
      - { series: 'ordergate_cluster_state{instance="b",pair="south",state="standby"}', values: 1 0 0 }
      - { series: 'ordergate_cluster_state{instance="b",pair="south",state="waiting"}', values: 0 1 0 }
      - { series: 'ordergate_cluster_state{instance="b",pair="south",state="alone"}', values: 0 0 1 }
    alert_rule_test:
      - { alertname: OrdergateNoPrimary, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateNoPrimary
        eval_time: 30s
        exp_alerts:
          - exp_labels: { pair: north, severity: critical }
            exp_annotations: { summary: "The pair north has no primary, so no order can be sent or cancelled" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="isolated"}', values: 0 1 }
      - { series: 'ordergate_cluster_state{instance="b",pair="south",state="isolated"}', values: 0 0 }
    alert_rule_test:
      - { alertname: OrdergateIsolated, eval_time: 0s, exp_alerts: [] }
      - alertname: OrdergateIsolated
        eval_time: 15s
        exp_alerts:
          - exp_labels: { instance: a, pair: north, state: isolated, severity: critical }
            exp_annotations: { summary: "a reaches neither etcd nor its standby, and has stopped trading" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_cluster_state_checks_total{instance="a",result="failed"}', values: 0 0 1x50 }
      - { series: 'ordergate_cluster_state_checks_total{instance="b",result="failed"}', values: 0x52 }
      - { series: 'ordergate_cluster_state_checks_total{instance="b",result="passed"}', values: 0+15x52 }
    alert_rule_test:
      - { alertname: OrdergateStateCheckFailed, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateStateCheckFailed
        eval_time: 30s
        exp_alerts:
          - exp_labels: { instance: a, result: failed, severity: critical }
            exp_annotations: { summary: "a reports that the standby's state differed from the primary's" }
      - { alertname: OrdergateStateCheckFailed, eval_time: 11m, exp_alerts: [] }

  - interval: 15s
    input_series:
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="alone"}', values: 1x4 }
      - { series: 'ordergate_cluster_state{instance="b",pair="south",state="alone"}', values: 1 1 1 1 0 }
    alert_rule_test:
      - { alertname: OrdergateNoStandby, eval_time: 45s, exp_alerts: [] }
      - alertname: OrdergateNoStandby
        eval_time: 1m
        exp_alerts:
          - exp_labels: { instance: a, pair: north, state: alone, severity: warning }
            exp_annotations: { summary: "a has no standby in sync" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_cluster_etcd_reached{instance="a"}', values: 1 0 0 }
      - { series: 'ordergate_cluster_etcd_reached{instance="b"}', values: 1 0 1 }
    alert_rule_test:
      - { alertname: OrdergateEtcdLost, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateEtcdLost
        eval_time: 30s
        exp_alerts:
          - exp_labels: { instance: a, severity: warning }
            exp_annotations: { summary: "a cannot reach etcd" }

  - interval: 15s
    input_series:
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="waiting"}', values: 1x9 0x10 }
      - { series: 'ordergate_cluster_state{instance="a",pair="north",state="catching-up"}', values: 0x9 1x10 }
      - { series: 'ordergate_cluster_state{instance="b",pair="south",state="waiting"}', values: 0x20 }
      - { series: 'ordergate_cluster_state{instance="b",pair="south",state="catching-up"}', values: 1x19 0 }
    alert_rule_test:
      - { alertname: OrdergateNodeNotInSync, eval_time: 4m45s, exp_alerts: [] }
      - alertname: OrdergateNodeNotInSync
        eval_time: 5m
        exp_alerts:
          - exp_labels: { instance: a, pair: north, severity: warning }
            exp_annotations: { summary: "a has been waiting or catching up for 5 minutes" }

  # Node a takes over from c, which is gone. Node b only restarts.
  - interval: 15s
    input_series:
      - { series: 'ordergate_cluster_term{instance="a",pair="north"}', values: 1 1 2x50 }
      - { series: 'ordergate_cluster_term{instance="c",pair="north"}', values: 1 1 stale }
      - { series: 'ordergate_cluster_term{instance="b",pair="south"}', values: 4 0 4x50 }
    alert_rule_test:
      - { alertname: OrdergateTakeover, eval_time: 15s, exp_alerts: [] }
      - alertname: OrdergateTakeover
        eval_time: 30s
        exp_alerts:
          - exp_labels: { pair: north, severity: warning }
            exp_annotations: { summary: "The pair north has a new primary, in term 2" }
      - { alertname: OrdergateTakeover, eval_time: 11m, exp_alerts: [] }
