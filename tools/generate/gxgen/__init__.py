"""Reads include/gx/gx.h and writes the parts of the bindings that follow from it."""
