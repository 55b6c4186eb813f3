# promtool test rules alerts.test.yml
# Each case has series that must raise its alert, and series close to them that must not.

rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: one alert for a backlog that two instances report
    interval: 1m
    input_series:
      - { series: 'splitter_oldest_waiting_seconds{instance="a", task_type="split"}', values: 0+60x20 }
      - { series: 'splitter_oldest_waiting_seconds{instance="b", task_type="split"}', values: 0+60x20 }
      - { series: 'splitter_oldest_waiting_seconds{instance="a", task_type="ocr"}', values: 500x20 }
      - { series: 'splitter_oldest_waiting_seconds{instance="b", task_type="ocr"}', values: 500x20 }
    alert_rule_test:
      - { alertname: SplitterBacklog, eval_time: 15m, exp_alerts: [] }
      - alertname: SplitterBacklog
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, task_type: split }
            exp_annotations: { summary: A split job has waited for 16m 0s }

  - name: one slow run in ten, and one in a hundred
    interval: 1m
    input_series:
      - { series: 'splitter_running_seconds_bucket{task_type="ocr", le="120.0"}', values: 0+90x30 }
      - { series: 'splitter_running_seconds_bucket{task_type="ocr", le="300.0"}', values: 0+100x30 }
      - { series: 'splitter_running_seconds_bucket{task_type="ocr", le="+Inf"}', values: 0+100x30 }
      - { series: 'splitter_running_seconds_bucket{task_type="split", le="120.0"}', values: 0+99x30 }
      - { series: 'splitter_running_seconds_bucket{task_type="split", le="300.0"}', values: 0+100x30 }
      - { series: 'splitter_running_seconds_bucket{task_type="split", le="+Inf"}', values: 0+100x30 }
    alert_rule_test:
      - { alertname: SplitterSlowJobs, eval_time: 10m, exp_alerts: [] }
      - alertname: SplitterSlowJobs
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, task_type: ocr }
            exp_annotations: { summary: Over one ocr run in twenty takes more than two minutes }

  - name: many failures, a small share, and one bad file on a quiet day
    interval: 1m
    input_series:
      - { series: 'splitter_jobs_finished_total{task_type="many", status="failed"}', values: 0+10x20 }
      - { series: 'splitter_jobs_finished_total{task_type="many", status="succeeded"}', values: 0+30x20 }
      - { series: 'splitter_jobs_finished_total{task_type="many", status="cancelled"}', values: 0+500x20 }
      - { series: 'splitter_jobs_finished_total{task_type="small", status="failed"}', values: 0+10x20 }
      - { series: 'splitter_jobs_finished_total{task_type="small", status="succeeded"}', values: 0+200x20 }
      - { series: 'splitter_jobs_finished_total{task_type="quiet", status="failed"}', values: 0x9 1x10 }
      - { series: 'splitter_jobs_finished_total{task_type="quiet", status="succeeded"}', values: 0x20 }
    alert_rule_test:
      - alertname: SplitterFailures
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, task_type: many }
            exp_annotations: { summary: 25% of many jobs fail }

  - name: a busy outbox, and then one result that stays
    interval: 1m
    input_series:
      - { series: splitter_outbox_messages, values: 150x20 1x30 0 }
      - { series: 'splitter_jobs_finished_total{status="succeeded"}', values: 0+6000x20 120000x31 }
    alert_rule_test:
      - { alertname: SplitterHeldResults, eval_time: 20m, exp_alerts: [] }
      - alertname: SplitterHeldResults
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Result parts that no queue has taken: 1" }
      - { alertname: SplitterHeldResults, eval_time: 52m, exp_alerts: [] }

  - name: a new dead letter, and old ones
    interval: 1m
    input_series:
      - { series: 'splitter_dead_letters_total{reason="wrong_user"}', values: 0x4 1x40 }
      - { series: 'splitter_dead_letters_total{reason="not_json"}', values: 7x45 }
    alert_rule_test:
      - alertname: SplitterDeadLetters
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, reason: wrong_user }
            exp_annotations: { summary: "Messages went unanswered, for the reason wrong_user" }
      - { alertname: SplitterDeadLetters, eval_time: 40m, exp_alerts: [] }

  - name: a run of rejections, and a few
    interval: 1m
    input_series:
      - { series: 'splitter_rejections_total{code="backlog_full"}', values: 0+2x10 }
      - { series: 'splitter_rejections_total{code="unknown_rule"}', values: 0x4 3x5 }
    alert_rule_test:
      - alertname: SplitterRejections
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, code: backlog_full }
            exp_annotations: { summary: Submits are being rejected as backlog_full }

  - name: an outage, and a quick failover
    interval: 30s
    input_series:
      - { series: 'splitter_connected{instance="a", server="database"}', values: 1x9 0x10 }
      - { series: 'splitter_connected{instance="a", server="broker"}', values: 1x16 0 1 1 1 }
    alert_rule_test:
      - alertname: SplitterDisconnected
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, server: database }
            exp_annotations: { summary: a cannot use the database }

  - name: a loop that keeps dying, one that stays down, and one that died once
    interval: 1m
    input_series:
      - { series: 'splitter_loop_restarts_total{instance="a", loop="relay"}', values: 0+6x10 }
      - { series: 'splitter_loop_up{instance="a", loop="relay"}', values: 1x10 }
      - { series: 'splitter_loop_restarts_total{instance="a", loop="reaper"}', values: 1x10 }
      - { series: 'splitter_loop_up{instance="a", loop="reaper"}', values: 0x10 }
      - { series: 'splitter_loop_restarts_total{instance="b", loop="relay"}', values: 0x7 1x2 }
      - { series: 'splitter_loop_up{instance="b", loop="relay"}', values: 1x7 0 1 1 }
    alert_rule_test:
      - alertname: SplitterLoopDead
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, loop: relay }
            exp_annotations: { summary: The relay loop of a keeps dying }
          - exp_labels: { severity: critical, instance: a, loop: reaper }
            exp_annotations: { summary: The reaper loop of a keeps dying }

  - name: a restart, one instance down, and then both
    interval: 1m
    input_series:
      - { series: 'up{job="splitter", instance="a"}', values: 1 0 1 1 0x16 }
      - { series: 'up{job="splitter", instance="b"}', values: 1x10 0x9 }
      - { series: 'up{job="other", instance="c"}', values: 0x10 1x9 }
    alert_rule_test:
      - { alertname: SplitterInstanceDown, eval_time: 1m, exp_alerts: [] }
      - alertname: SplitterInstanceDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, job: splitter, instance: a }
            exp_annotations: { summary: a does not answer }
      - { alertname: SplitterDown, eval_time: 10m, exp_alerts: [] }
      - alertname: SplitterDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No instance answers }
