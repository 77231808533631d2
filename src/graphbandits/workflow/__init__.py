"""What the Snakefile needs: the plan of jobs, and the program that each job runs."""
