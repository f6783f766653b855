#![allow(unused_variables)]

use pairwise::pairwise;

enum Browser {
    Chrome,
    Safari,
}

#[pairwise(
    browser = [Browser::Chrome, Browser::Safari],
    n = [1, 2],
    constraint = browser == Safary => n == 3,
    constraint = "n == 1 => browser != Browser::Crome",
    constraint = browser == "safari",
    constraint = matches!(browser, Chrome | Edge),
)]
fn f(browser: Browser, n: u8) {}

fn main() {}
