# Prometheus's rules for a site. docs/operating.md has the scrape settings that go with them.
# A site is one job, whose name begins with "crosshoc".
groups:
  - name: crosshoc-servers
    rules:
      - alert: CrosshocNotScraped
        expr: absent(up{job=~"crosshoc.*"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No job named crosshoc has a target, so no other alert can fire.

      - alert: CrosshocServerDown
        expr: up{job=~"crosshoc.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses the metrics token."

      # A scrape reaches one of the workers behind a port, and perhaps not the one that met the
      # fault. So these two look back over several scrapes, and wait for longer than they look.
      - alert: CrosshocUnhealthy
        expr: max_over_time(crosshoc_unhealthy[2m]) == 1
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} fails its health check: {{ $labels.status }}."

      - alert: CrosshocBucketDown
        expr: max_over_time(crosshoc_bucket_down[2m]) == 1
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the bucket, so pictures and downloads fail."

      - alert: CrosshocRedisDown
        expr: crosshoc_redis_down == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis, so live pages lag."

      - alert: CrosshocDiskLow
        expr: crosshoc_disk_free_bytes < 2^30
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The data folder of {{ $labels.instance }} has under 1 GB free."

  # A port's histogram holds all of its workers' requests and no others, so these add up.
  # Probes are left out, since on a quiet site they would outnumber the visitors.
  # `count > 5 > share` asks for both.
  - name: crosshoc-requests
    rules:
      - alert: CrosshocRequestsFailing
        expr: |
          sum by (job) (increase(crosshoc_request_seconds_count{route!~"/healthz|/metrics",status=~"5.."}[5m])) > 5
          > 0.02 * sum by (job) (increase(crosshoc_request_seconds_count{route!~"/healthz|/metrics"}[5m]))
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 2% of requests end in a server error. The log has the reason.

      - alert: CrosshocRequestsSlow
        expr: |
          sum by (job) (increase(crosshoc_request_seconds_count{route!~"/healthz|/metrics"}[5m]))
          - sum by (job) (increase(crosshoc_request_seconds_bucket{route!~"/healthz|/metrics",le="1.0"}[5m])) > 5
          > 0.05 * sum by (job) (increase(crosshoc_request_seconds_count{route!~"/healthz|/metrics"}[5m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of requests take more than a second.

      - alert: CrosshocMovesSlow
        expr: |
          increase(crosshoc_move_batch_seconds_count[2m])
          - ignoring (le) increase(crosshoc_move_batch_seconds_bucket{le="0.25"}[2m]) > 5
          > 0.05 * increase(crosshoc_move_batch_seconds_count[2m])
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: "Moves on {{ $labels.instance }} wait over 250 ms. It has too many players, or a slow database."

  # Every server reports these for the whole site. `max` makes one alert of them, which also
  # lasts while any one server restarts.
  - name: crosshoc-site
    rules:
      - alert: CrosshocGamesOverdue
        expr: max by (job) (crosshoc_games_overdue) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Games are not started, ended or counted. See Scheduled jobs in the admin.

      - alert: CrosshocJobsFailing
        expr: max by (job) (crosshoc_jobs_failing) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A scheduled job keeps failing. See Scheduled jobs in the admin.

      - alert: CrosshocTasksWaiting
        expr: max by (job) (crosshoc_tasks_waiting) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Mail or imports have waited for 30 minutes. Check that both workers run.

      - alert: CrosshocTasksFailed
        expr: max by (job) (crosshoc_tasks_failed) > 0
        labels: {severity: warning}
        annotations:
          summary: Mail or imports have given up. See Failed mail and tasks in the admin.

      - alert: CrosshocOrdersHeld
        expr: max by (job) (crosshoc_orders_held) > 0
        labels: {severity: warning}
        annotations:
          summary: A member has paid, and the order waits for staff.

      # Only the machine that made a backup knows of it, unless the site has a bucket.
      - alert: CrosshocBackupOld
        expr: min by (job) (crosshoc_backup_age_seconds) > 2 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: No backup has finished for two days. Run `crosshoc backup FILE` every day.
