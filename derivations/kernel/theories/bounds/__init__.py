"""Known inequalities: of convex and smooth functions, norms, spectra, extrema and chances."""
