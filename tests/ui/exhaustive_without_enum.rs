#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(#[exhaustive] n = [1])]
fn a(n: u8) {}

#[pairwise(#[exhaustive] T = [u8])]
fn b<T>() {}

fn main() {}
