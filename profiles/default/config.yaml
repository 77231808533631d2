# Snakemake applies this to every run, also beside a cluster profile.
rerun-triggers: [mtime] # paths and results/.plan carry every change, so nothing else need rerun a job
max-checksum-file-size: 0 # a checksum kept in .snakemake/ misses a run from another folder
rerun-incomplete: true # carry on after an interruption
nolock: true # the workflow holds a lock of its own, which a killed run does not leave behind
scheduler: greedy # the default one is slow on a large grid
show-failed-logs: true
quiet: [reason, host]
