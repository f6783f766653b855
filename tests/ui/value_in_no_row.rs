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
    constraint = browser == Chrome => n > 0,
    constraint = "n == 2 => browser == Chrome",
)]
fn f(browser: Browser, n: u8) {}

fn main() {}
