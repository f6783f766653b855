use std::sync::atomic::Ordering;

use pairwise::pairwise;

#[pairwise(#[exhaustive] order = [Ordering::Relaxed, Ordering::SeqCst, _])]
fn needs_nightly(_order: Ordering) {}

fn main() {}
