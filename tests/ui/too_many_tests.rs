#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = 0..100, m = 0..100)]
fn a(n: u8, m: u8) {}

#[pairwise(n = 0..4, max_tests = 3)]
fn b(n: u8) {}

fn main() {}
