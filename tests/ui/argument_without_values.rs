#![allow(unused_variables)]

use pairwise::pairwise;

#[pairwise(n = [1], constraint = m == n)]
fn a(n: u8, m: u8) {}

#[pairwise(n = [1])]
fn b(n: u8, row: pairwise::Row) {}

#[pairwise(n = [1])]
fn c(n: u8, #[case] m: u8) {}

#[pairwise(n = [1])]
fn d<T>(n: u8) {}

fn main() {}
