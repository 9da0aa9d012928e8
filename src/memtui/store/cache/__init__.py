"""Keep parsed files, audit entries, findings and git's answers between runs."""
