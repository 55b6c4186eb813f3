global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # The alerts and the Grafana dashboard select this job's name.
  - job_name: splitter
    static_configs:
      - targets: ["splitter-1:8080", "splitter-2:8080"]
