"""Timings of the library beside its peers, and of every lab in both front ends."""
