rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - series: 'up{job="scg"}'
        values: 1x9 0x30
      - series: 'scg_problems{kind="no_referee"}'
        values: _x5 1x30
      - series: 'scg_matches_queued{lab="prime"}'
        values: 4x40
      - series: scg_games_stored_total
        values: 0+100x10 1000x30
    alert_rule_test:
      - {eval_time: 9m, alertname: ScgDown, exp_alerts: []}
      - {eval_time: 15m, alertname: ScgPlayHasStopped, exp_alerts: []}
      - eval_time: 12m
        alertname: ScgDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No gateway answers, or none can reach PostgreSQL."}
      - eval_time: 8m
        alertname: ScgProblem
        exp_alerts:
          - exp_labels: {severity: warning, kind: no_referee}
            exp_annotations:
              summary: "scg has the problem no_referee. `scg status` says what to do."
      - eval_time: 35m
        alertname: ScgPlayHasStopped
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Matches are queued, and no game has been stored for 10 minutes.
