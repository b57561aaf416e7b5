# snakemake --profile profiles/slurm
# It needs the extra `slurm`. Each rule asks for its own threads, memory and time.
executor: slurm
jobs: 50
cores: 8 # the most that one job may ask for
logger: roughdx
latency-wait: 60
slurm-init-seconds-before-status-checks: 10 # most jobs are short
# slurm-status-command: squeue # where the cluster keeps no accounting for sacct
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
