#![allow(unused_variables)]

use pairwise::pairwise;

enum Os {
    Linux,
    #[cfg(false)]
    Windows,
    Bsd,
}

#[pairwise(#[exhaustive] os = [Os::Linux, #[cfg(false)] Os::Windows])]
fn f(os: Os) {}

fn main() {}
