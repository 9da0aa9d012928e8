"""The vocabulary of memtui as immutable types. No I/O."""
