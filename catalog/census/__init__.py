"""The published games as sets of bits in memory, so that counts and pages need no searching."""
