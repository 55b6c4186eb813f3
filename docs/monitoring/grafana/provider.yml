apiVersion: 1

providers:
  - name: Splitter
    type: file
    options:
      path: /etc/grafana/dashboards
