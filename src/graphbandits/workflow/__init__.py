"""The plan of jobs, the program that each job runs, and the link to Snakemake."""
