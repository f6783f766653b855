#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    group(a, b, c),
    group(a, b, strength = 3),
    group(a, a, b, strength = 3),
    group(a, b, d, strength = 3),
    submodel(a, b, strenght = 2),
)]
fn f(a: bool, b: bool, c: bool) {}

fn main() {}
