"""Read and write the audit log's files."""
