#!/usr/bin/env bash
# Runs a gate through `--launcher srun` on a real one-node Slurm, which it starts and stops.
#
#     sudo apt-get install slurm-wlm munge iproute2
#     sudo engine/tests/slurm.sh target/debug/gatec
#
# Slurm runs in network and process namespaces of its own, so it has only a loopback interface,
# it cannot meet a cluster that the machine belongs to, and nothing outlives the script.
set -euo pipefail

gatec=$(realpath "${1:?usage: slurm.sh PATH-TO-GATEC}")
if [[ ${2:-} != --inside ]]; then
    exec unshare --net --pid --fork --kill-child --mount-proc "$0" "$gatec" --inside
fi

scratch=$(mktemp -d)
finish() {
    local status=$?
    ((status == 0)) || tail -n 20 "$scratch"/*.log >&2
    scontrol shutdown || true
    sleep 1
    rm -rf "$scratch"
    exit "$status"
}
trap finish EXIT
trap 'exit 130' INT TERM

# Retries a command for up to half a minute.
eventually() {
    for _ in {1..60}; do
        "$@" && return
        sleep 0.5
    done
    echo "gave up on: $*" >&2
    return 1
}
node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

ip link set lo up
# Slurm's address look-ups need one IPv4 address besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

cd "$scratch"
chmod 755 .
mkdir state spool gate
mungekey --create --keyfile munge.key
munged --foreground --key-file "$PWD/munge.key" --socket "$PWD/munge.socket" \
    --pid-file "$PWD/munge.pid" --seed-file "$PWD/munge.seed" 2>munge.log &
eventually test -S munge.socket

export SLURM_CONF=$PWD/slurm.conf
cat >slurm.conf <<END
ClusterName=trial
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/jobs.txt
NodeName=only NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=only Default=YES State=UP
END
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D -N only >slurmd.log 2>&1 &
eventually node_is_idle
srun --version

echo "== the command template, with a job for each cell"
cd gate
"$gatec" new trained --template command
"$gatec" freeze specs/trained.toml
"$gatec" run specs/trained.toml --jobs 2 --launcher "srun --ntasks=1 --quiet" --require go
"$gatec" verify specs/trained.toml
eventually queue_is_empty
completed=$(grep -c JobState=COMPLETED ../jobs.txt)
cells=$(($(wc -l <verdicts/trained/observations.csv) - 1))
echo "Slurm completed $completed jobs for $cells cells"
((completed == cells))

echo "== a timeout, which must cancel its job"
cat >specs/stuck.toml <<'END'
format = 1
title = "A cell that never ends"
hypothesis = "Its job does not outlive it."
commands.wait = { run = ["sleep", "600"], measures = ["x"], timeout = "5s" }
ladder = [{ verdict = "GO", all.x = "x > 0" }, { verdict = "STOP", otherwise = true }]
END
"$gatec" freeze specs/stuck.toml
"$gatec" run specs/stuck.toml --launcher srun 2>../stuck.txt && exit 1
grep 'ran past its timeout' ../stuck.txt
eventually queue_is_empty
grep -q 'Name=sleep' ../jobs.txt
echo "all passed"
