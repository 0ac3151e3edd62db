"""The tabs of the Tuning page that do long work: Fit, SPSA, Sweep and Prove."""
