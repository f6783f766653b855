#![allow(unused_variables)]

use pairwise::pairwise;

pairwise::model! {
    sizes { n = [1, 2], m = [1], constraint = n == 3 }
}

#[pairwise(model = sizes)]
fn f(n: u8) {}

fn main() {}
