//! One model on many functions.

use pairwise::pairwise;
use pretty_assertions::assert_eq;

use crate::checkout::{Browser, Os, Payment};
use crate::listing::{names, pairs};

mod definitions {
    pairwise::model! {
        /// A model may build on another.
        pub(crate) supported {
            model = crate::checkout::free,
            constraint = browser == Safari => os == MacOs,
            strength = 1,
        }

        pub sizes { size = [0, #[cfg(false)] 1, crate::shared_models::LARGE] }
    }
}

const LARGE: usize = 100;

#[pairwise(model = definitions::supported)]
fn as_defined(browser: Browser, os: Os, _payment: Payment, _language: &str) {
    assert!(browser != Browser::Safari || os == Os::MacOs);
}

#[pairwise(strength = 2, model = definitions::supported, model = definitions::sizes, constraint = size == 0 => is_guest)]
fn extended(
    _browser: Browser,
    _os: Os,
    _payment: Payment,
    _language: &str,
    size: usize,
    is_guest: bool,
) {
    assert!(size == LARGE || is_guest);
}

#[test]
fn a_function_may_add_to_a_model_and_override_its_options() {
    assert_eq!(names("shared_models::as_defined").len(), 3);
    assert_eq!(pairs(&names("shared_models::extended")).len(), 43 + 2 * 22 + 3);
}
