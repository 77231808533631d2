#!/usr/bin/env bash
# Runs a small study through both shipped profiles on a real one-node Slurm, and compares the runs
# with a local run's. It also interrupts a large study. Slurm lives in mount, network and process
# namespaces of its own: it cannot meet a Slurm that the machine already has, and it ends when this
# script does.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

if [ $# -eq 0 ]; then
    for program in slurmctld slurmd sbatch munged ip unshare; do
        command -v $program >/dev/null && [ "$(id -u)" = 0 ] ||
            { echo "Run this as root, after: apt-get install slurm-wlm munge iproute2"; exit 1; }
    done
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    chmod 755 "$scratch"
    unshare --mount --net --pid --fork --kill-child --mount-proc bash "$0" "$scratch"
    exit
fi

scratch=$1 host=$(hostname -s)
cd "$scratch"
unset "${!SLURM_@}" "${!SBATCH_@}"
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, name look-ups find no usable address

mkdir etc state spool
cat >etc/slurm.conf <<CONF
ClusterName=graphbandits
SlurmUser=root
SlurmctldHost=$host(127.0.0.1)
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=test Nodes=$host Default=YES State=UP
SlurmdParameters=config_overrides
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$scratch/munge.socket
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc=$scratch/completed
CONF
mount --bind etc /etc/slurm # the job-step plugin drops SLURM_CONF

(umask 077 && head -c 1024 /dev/urandom >munge.key)
munged --force --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
    --pid-file="$scratch/munge.pid" --log-file="$scratch/munge.log" --seed-file="$scratch/munge.seed"
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &
timeout 60 sh -c 'until sinfo -h -o %t 2>/dev/null | grep -qx idle; do sleep 1; done' ||
    { cat slurmctld.log slurmd.log; exit 1; }

mkdir "mes études"
cd "mes études"
run() {
    timeout 600 "$root/.venv/bin/graphbandits" run --configfile "$root/tests/slurm/study.yaml" \
        --config results="$1" "${@:2}"
}
queued() {
    sleep 3
    test "$(grep -c JobState=COMPLETED ../completed)" -eq "$1" || { cat ../completed; exit 1; }
}
run local --cores 2
run slurm --profile profiles/slurm --slurm-status-command squeue # this Slurm keeps no accounts
queued 5 # two simulations, a pack, and each experiment's bounds
mkdir edited # the generic profile, with Slurm's lines in place of PBS's
sed -e '/^cluster-generic/d' -e '/^# Slurm/,/^$/s/^# cluster-/cluster-/' \
    "$root/profiles/cluster-generic/config.yaml" >edited/config.yaml
run generic --profile edited
queued 10

# Ctrl-C while the jobs are still being submitted leaves none of them in the queue.
echo 'experiments: {long: {algorithms: ucb-n, distributions: uniform, epsilons: 0.1,
  arms: 3, horizon: 1e10, seeds: 100, seeds_per_job: 1}}' >long.yaml
for profile in "profiles/slurm --slurm-status-command squeue" edited; do
    env --default-signal=INT "$root/.venv/bin/graphbandits" run --configfile long.yaml \
        --profile $profile --latency-wait 1 &
    timeout 60 sh -c 'until [ "$(squeue -h | wc -l)" -ge 3 ]; do sleep 0.05; done'
    kill -INT $!
    timeout 60 tail --pid $! -f /dev/null # until it has ended
    timeout 60 sh -c 'while squeue -h | grep -q .; do sleep 1; done' || { squeue; exit 1; }
done

"$root/.venv/bin/python" - <<'PYTHON'
import graphbandits

for experiment in ("on a cluster", "packed"):
    local = graphbandits.load(f"local/{experiment}", "runs")
    for profile in ("slurm", "generic"):
        assert graphbandits.load(f"{profile}/{experiment}", "runs").equals(local), profile
    print(f"Both profiles gave the local run's {len(local):,} rows for `{experiment}`.")
PYTHON
