#![allow(unused_variables)]

use pairwise::pairwise;

enum Browser {
    Chrome,
    Safari,
}

#[pairwise(#[exhaustive] browser = [Browser::Chrome])]
fn f(browser: Browser) {}

fn main() {}
