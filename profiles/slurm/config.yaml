# snakemake --profile profiles/slurm
# It needs the extra `slurm`. Each rule asks for its own threads, memory and time.
executor: slurm
jobs: 50
cores: 8 # the most that one job may ask for
latency-wait: 60
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
