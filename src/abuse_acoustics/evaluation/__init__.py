"""From predictions to scores, intervals, rankings, baselines and the audit."""
