"""Classes with normal densities: the formulas first, then the estimators that are built from them."""
