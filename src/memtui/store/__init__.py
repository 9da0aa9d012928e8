"""All I/O: reading, watching, locking, the journal, the audit files and git. The only writer."""
