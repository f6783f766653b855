#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = [1, #[base] 2])]
fn a(n: u8) {}

#[pairwise(n = [#[base] 1, #[base] 2], strategy = base_choice, strength = 2)]
fn b(n: u8) {}

fn main() {}
