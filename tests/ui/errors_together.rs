#![allow(unused_variables)]

use pairwise::pairwise;

enum Browser {
    Chrome,
    Safari,
}

#[pairwise(
    browser = [Browser::Chrome, Browser::Safari],
    n = [1, 2],
    effort = low,
    constraint = browser == Safary,
    constraint = n == 1,
)]
fn f(browser: Browser, n: u8) {}

fn main() {}
