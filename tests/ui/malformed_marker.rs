#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(
    n = [#[invalide] 1, #[weight(0)] 2, #[weight] 3, #[invalid] #[invalid] 4, #[exhaustive] 5],
)]
fn a(n: u8) {}

#[pairwise(#[invalid] n = [1])]
fn b(n: u8) {}

fn main() {}
