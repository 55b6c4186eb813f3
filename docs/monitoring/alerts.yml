# README.md has a runbook entry for each alert. Every instance reports the figures of the whole database, so rules
# take their maximum; an instance's own counters are summed.

groups:
  - name: splitter
    rules:
      - alert: SplitterBacklog
        expr: max by (task_type) (splitter_oldest_waiting_seconds) > 600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A {{ $labels.task_type }} job has waited for {{ $value | humanizeDuration }}"

      - alert: SplitterSlowJobs
        expr: histogram_quantile(0.95, sum by (task_type, le) (rate(splitter_running_seconds_bucket[15m]))) > 120
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Over one {{ $labels.task_type }} run in twenty takes more than two minutes"

      - alert: SplitterFailures
        # A few bad files are normal, so the share alone is not enough.
        expr: |
          sum by (task_type) (increase(splitter_jobs_finished_total{status="failed"}[15m]))
            / sum by (task_type) (increase(splitter_jobs_finished_total{status!="cancelled"}[15m])) > 0.1
          and sum by (task_type) (increase(splitter_jobs_finished_total{status="failed"}[15m])) >= 5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.task_type }} jobs fail"

      - alert: SplitterHeldResults
        # A busy outbox is never empty, so it may hold what half a minute of jobs puts in.
        expr: max(splitter_outbox_messages) > 30 * sum(rate(splitter_jobs_finished_total[5m]))
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Result parts that no queue has taken: {{ $value }}"

      - alert: SplitterDeadLetters
        expr: sum by (reason) (increase(splitter_dead_letters_total[30m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Messages went unanswered, for the reason {{ $labels.reason }}"

      - alert: SplitterRejections
        expr: sum by (code) (increase(splitter_rejections_total[15m])) >= 10
        labels: { severity: warning }
        annotations:
          summary: "Submits are being rejected as {{ $labels.code }}"

      - alert: SplitterDisconnected
        # Under a lock, a loop may get through now and then.
        expr: avg_over_time(splitter_connected[2m]) < 0.5
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot use the {{ $labels.server }}"

      - alert: SplitterLoopDead
        # A loop that keeps dying may be up at each scrape.
        expr: increase(splitter_loop_restarts_total[5m]) >= 3 or max_over_time(splitter_loop_up[2m]) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The {{ $labels.loop }} loop of {{ $labels.instance }} keeps dying"

      - alert: SplitterInstanceDown
        expr: up{job="splitter"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: SplitterDown
        expr: absent(up{job="splitter"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "No instance answers"
