# Snakemake applies this to every run, also beside a cluster profile.
# The workflow judges by content what is out of date. These two turn Snakemake's own checks off.
rerun-triggers: [mtime]
max-checksum-file-size: 0
rerun-incomplete: true # carry on after an interruption
nolock: true # the workflow holds a lock of its own, which a killed run does not leave behind
scheduler: greedy # the default one is slow on a large grid
quiet: [reason, host]
report-stylesheet: report.css
