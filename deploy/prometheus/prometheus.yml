# One Prometheus over two gateways, each with metrics.listen set. See docs/operations.md.

global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: ordergate # OrdergateDown looks for this name
    static_configs:
      - targets: ["127.0.0.1:9660", "127.0.0.1:9661"]
      # The alerts tell pairs apart by this label, so give both nodes their cluster.name:
      # - targets: ["10.0.0.1:9660", "10.0.0.2:9660"]
      #   labels: { pair: futures }
