# graphbandits run --profile profiles/slurm
# Edit `jobs` and, if your cluster asks for them, the partition and the account.
executor: slurm
jobs: 100 # queued at one time
# default-resources:
#   slurm_partition: compute
#   slurm_account: my-account

local-cores: 2 # for summaries, figures and the smallest simulations, which stay off the queue
retries: 2 # each with twice the memory and four times the time
latency-wait: 60 # for a shared file system
keep-going: true
slurm-init-seconds-before-status-checks: 10
