"""What users can ask for, a package or module for each feature."""
