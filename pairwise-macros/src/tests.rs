//! Expansions, run without a compiler.
