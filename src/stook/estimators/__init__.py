"""The methods as scikit-learn estimators, one a file. Nothing else in Stook imports scikit-learn."""
