# For any other scheduler. Give its submit command, in which {threads}, {resources.mem_mb}
# and {resources.runtime} (minutes) are filled in, with --cluster-generic-submit-cmd.
executor: cluster-generic
jobs: 100
retries: 2
latency-wait: 60
show-failed-logs: true

# An encoder with `gpu: true` asks for one GPU a submission, whose jobs take turns on it.
resources:
  gpu: 1
set-resource-scopes:
  gpu: local

# A group of short jobs is one submission, which runs this many of them at a time.
cores: 4
group-components:
  gpu_extraction: 16
  extraction: 8
  blocks: 40
  feature_tables: 40
  short_searches: 16
  short_shots: 8
  short_fits: 16
  scoring: 20
  heatmaps: 20
  curves: 3
  error_audio: 20
  error_drivers: 8
