groups:
  - name: scg
    rules:
      - alert: ScgDown
        expr: max(up{job="scg"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No gateway answers, or none can reach PostgreSQL.

      - alert: ScgProblem
        expr: max by (kind) (scg_problems) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "scg has the problem {{ $labels.kind }}. `scg status` says what to do."

      - alert: ScgServiceNotReady
        expr: scg_ready == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.kind }} at {{ $labels.instance }} is not ready. Its /ready says why."

      - alert: ScgPlayHasStopped
        expr: sum(scg_matches_queued) > 0 unless sum(rate(scg_games_stored_total[10m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Matches are queued, and no game has been stored for 10 minutes.

      - alert: ScgRatingsLag
        expr: min_over_time(scg_rating_lag[5m]) > 100000
        labels: {severity: warning}
        annotations:
          summary: "The strengths or beliefs of {{ $labels.lab }} do not keep up with its games."

      - alert: ScgRequestsFail
        expr: sum(rate(scg_http_failures_total[5m])) / sum(rate(scg_http_responses_total[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of requests fail. The gateways' logs say why.
