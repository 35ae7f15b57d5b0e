"""Times commdetect beside its peers, and checks that their answers agree. Run with `make bench`."""
