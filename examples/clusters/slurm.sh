#!/bin/sh
# A sweep as a Slurm job array. With bench on the PATH, in the folder that holds bench.yaml:
#   sbatch --wait slurm.sh
#   bench report runs/shard-*
# To finish shards that failed or ran out of time, submit it again: all, or some with --array=2,4.
#SBATCH --job-name=vlanbench
#SBATCH --array=1-4
#SBATCH --cpus-per-task=1
#SBATCH --time=4:00:00
#SBATCH --requeue

# Not SLURM_ARRAY_TASK_COUNT, which is smaller when only some shards are submitted.
shards=4

exec bench run --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "runs/shard-$SLURM_ARRAY_TASK_ID" --resume
