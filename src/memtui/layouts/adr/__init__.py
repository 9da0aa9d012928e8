"""Architecture decision records, as adr-tools, MADR and log4brains write them."""
