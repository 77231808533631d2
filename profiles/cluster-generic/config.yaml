# snakemake --profile profiles/cluster-generic
# Keep the submit and cancel lines for your scheduler, add your queue or account, and edit `jobs`.
executor: cluster-generic
jobs: 100 # queued at one time

# PBS Pro. {resources.runtime} is in minutes.
cluster-generic-submit-cmd: "qsub -V -l select=1:ncpus=1:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))"
cluster-generic-cancel-cmd: qdel
# SGE:   "qsub -terse -V -cwd -l h_vmem={resources.mem_mb}M -l h_rt=$(({resources.runtime} * 60))", and qdel
# LSF:   "bsub -M {resources.mem_mb}MB -W {resources.runtime}", and bkill
# Slurm: "sbatch --parsable --mem={resources.mem_mb} --time={resources.runtime} --output=/dev/null", and scancel

local-cores: 2 # for summaries, figures and the smallest simulations, which stay off the queue
retries: 2 # each with twice the memory and four times the time
latency-wait: 60 # for a shared file system
keep-going: true
