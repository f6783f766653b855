#![allow(unused_variables)]

use pairwise::pairwise;

mod a {
    pub const N: u8 = 1;
}
mod b {
    pub const N: u8 = 2;
}

#[pairwise(
    n = [a::N, b::N],
    constraint = n == N => flag,
)]
fn f(n: u8, flag: bool) {}

fn main() {}
