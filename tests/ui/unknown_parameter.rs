#![allow(unused_variables)]

use pairwise::pairwise;

enum Browser {
    Chrome,
    Safari,
}

#[pairwise(
    browser = [Browser::Chrome, Browser::Safari],
    n = [1, 2],
    constraint = brwser == Safari => n == 1,
    constraint = "n == 1 => 1 < cuont + 1",
    constraint = matches!(browsr, Chrome | Safari),
    include(m = 1),
)]
fn f(browser: Browser, n: u8) {}

fn main() {}
