#![allow(unused_variables)]

use pairwise::pairwise;

#[serial_test::serial]
#[pairwise(n = [1, 2])]
fn f(n: u8) {
    assert!(n > 0);
}

fn main() {}
