#!/usr/bin/env bash
# Start or stop a one-node Slurm that listens on loopback only, to test the cluster profile.
# Needs root, and Debian's slurm-wlm and munge.
set -euo pipefail

# Snakemake's executor drops SLURM_CONF, so the file has to be at its default path.
config=/etc/slurm/slurm.conf
state=/run/abuse-acoustics-slurm
mark="# Written by abuse-acoustics for its tests."

if [[ -e $config && $(head -n 1 "$config") != "$mark" ]]; then
    echo "$config belongs to a real cluster. Run this on a machine without one." >&2
    exit 1
fi

start() {
    mkdir -p "$state"/{controller,node} /run/munge
    chown munge: /run/munge
    if ! munge --no-input >/dev/null 2>&1; then
        runuser -u munge -- munged --force
        touch "$state/started-munge"
    fi
    cat >"$config" <<END
$mark
ClusterName=local
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PartitionName=local Nodes=ALL Default=YES State=UP
END
    slurmctld -c
    slurmd
    for _ in $(seq 60); do
        [[ $(sinfo --noheader --format=%T) == idle ]] && return
        sleep 0.5
    done
    echo "Slurm did not come up; see the logs in $state." >&2
    exit 1
}

stop() {
    [[ -e $config ]] || return 0
    scancel --partition=local || true
    for file in "$state"/*.pid; do
        [[ -s $file ]] && pid=$(<"$file") && kill "$pid" || continue
        while ps -o state= -p "$pid" | grep -qv Z; do sleep 0.2; done
    done
    [[ ! -e $state/started-munge ]] || munged --stop
    rm -rf "$config" "$state"
}

case ${1:-} in
start | stop) "$1" ;;
*) echo "Usage: $0 start|stop" >&2 && exit 2 ;;
esac
