#![allow(unused_variables)]

use pairwise::pairwise;

enum Browser {
    Chrome,
    Safari,
}

#[pairwise(
    browser = [Browser::Chrome, Browser::Safari],
    n = [1, 2],
    constraint = browser == Safari => n == 2,
    include(browser = Safari, n = 1),
)]
fn f(browser: Browser, n: u8) {}

fn main() {}
