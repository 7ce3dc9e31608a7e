# This profile wins over --profile on every key, so it holds no cores, resources or retries.

# Jobs hand their work to warm workers, and do not start Snakemake again.
force-use-threads: true
scheduler: greedy
rerun-incomplete: true
# Each result's own key says whether it is current.
rerun-triggers: [mtime]
