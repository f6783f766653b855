#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(model = "nowhere.pict")]
fn a(n: u8) {}

#[pairwise(n = [1], plan = "nowhere.tsv")]
fn b(n: u8) {}

fn main() {}
