"""The shared code of the layouts whose memory is plain Markdown files, each with a role."""
