# Prometheus asks the gateway where the services are. Put its address in, and copy the
# administrator's token to admin.token beside this file.
rule_files: [alerts.yml]

scrape_configs:
  - job_name: scg
    metrics_path: /api/v1/metrics
    authorization: {credentials_file: admin.token}
    static_configs:
      - targets: ["127.0.0.1:7240"]

  - job_name: scg-services
    http_sd_configs:
      - url: http://127.0.0.1:7240/api/v1/metrics/targets
        authorization: {credentials_file: admin.token}
