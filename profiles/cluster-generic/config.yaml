# graphbandits run --profile profiles/cluster-generic
# Keep the three lines for your scheduler, add your queue or account, and edit `jobs`.
executor: cluster-generic
jobs: 100 # queued at one time

# PBS Pro. {resources.runtime} is in minutes.
cluster-generic-submit-cmd: "qsub -V -l select=1:ncpus=1:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))"
cluster-generic-status-cmd: graphbandits job-status pbs
cluster-generic-cancel-cmd: qdel

# SGE. h_vmem counts the virtual memory of all of a job's processes, which is far more than they use.
# cluster-generic-submit-cmd: "qsub -terse -V -cwd -l h_vmem=$(({resources.mem_mb} + 3000))M -l h_rt=$(({resources.runtime} * 60))"
# cluster-generic-status-cmd: graphbandits job-status sge
# cluster-generic-cancel-cmd: qdel

# LSF. Without -o it would send an email for each job.
# cluster-generic-submit-cmd: "graphbandits bsub -o .snakemake/lsf-%J.log -M {resources.mem_mb}MB -W {resources.runtime}"
# cluster-generic-status-cmd: graphbandits job-status lsf
# cluster-generic-cancel-cmd: bkill

# Slurm, if profiles/slurm does not suit your cluster.
# cluster-generic-submit-cmd: "sbatch --parsable --mem={resources.mem_mb} --time={resources.runtime} --output=/dev/null"
# cluster-generic-status-cmd: graphbandits job-status slurm
# cluster-generic-cancel-cmd: scancel

max-status-checks-per-second: 2
local-cores: 2 # for summaries, figures and the smallest simulations, which stay off the queue
retries: 2 # each with twice the memory and four times the time
latency-wait: 60 # for a shared file system
keep-going: true
