# Snakemake finds this beside the Snakefile.
rerun-incomplete: true
# A result's path holds the key of all that made it, so a result that exists is current.
rerun-triggers: [mtime]
# roughdx takes a lock that the system frees when a run is killed; Snakemake's own would stay.
nolock: true
# A rule only starts a process and waits, which needs no second Snakemake.
force-use-threads: true
# The default scheduler starts a solver for every choice, which takes longer than many jobs do.
scheduler: greedy
# Progress and verdicts. The whole log is in .snakemake/log/, and --verbose shows it.
logger: roughdx
