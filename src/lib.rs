//! Turns one test function into the few tests that hold every pair of its values.
