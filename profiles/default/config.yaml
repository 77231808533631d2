# Snakemake applies this to every run, also beside a cluster profile. No result depends on it.
logger: graphbandits # one line of progress on a terminal
rerun-incomplete: true # carry on after an interruption
nolock: true # the workflow holds a lock of its own, which a killed run does not leave behind
scheduler: greedy # the default one is slow on a large grid
quiet: [reason, host]
report-stylesheet: report.css
