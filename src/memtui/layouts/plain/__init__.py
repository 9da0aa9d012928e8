"""What the layouts share whose memory is plain files with a role each."""
