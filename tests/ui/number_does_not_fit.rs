#![allow(unused)]

use pairwise::pairwise;

#[pairwise(n = 254..=257, m = [1, -1], mask = [1 << 8], ratio = [1e39])]
fn known_types(n: u8, m: u8, mask: u8, ratio: f32) {}

#[pairwise(n = [1, 2], constraint = n < 256, constraint = n == 300, constraint = n + 999 > 1)]
fn in_rules(n: u8) {}

fn main() {}
