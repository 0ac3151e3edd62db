"""The long work of tuning: fits, SPSA, sweeps and proofs. Each is kept on disk as it goes, so that it can resume."""
