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

pairwise::model! {
    modifiers {
        padding = ["none", "zero", "space"],
        width = 0..3,
        repr = ["short", "long"],
        T = [u8, Vec<u8>],
        sign = [false, true],
        constraint = padding == "none" => width == 0,
        constraint = repr == "long" => width > 0,
        should_panic(when = padding == "space" && (width == 0 || width > 0) && sign),
        ignore(when = padding == "zero" && width == 2),
    }
}

#[pairwise(model = modifiers(padding, repr, sign))]
fn some_parameters(padding: &str, repr: &str, sign: bool) {
    assert!((padding, repr) != ("none", "long") && !(padding == "space" && sign));
}

#[pairwise(model = modifiers(padding, repr), padding = [none, "zero"])]
fn narrowed(_padding: &str, _repr: &str) {}

#[test]
fn a_function_takes_part_of_a_model_and_its_rules_still_hold() {
    let tests = names("shared_models::some_parameters");
    assert_eq!(crate::listing::pairs(&tests).len(), 5 + 6 + 4);
    assert_eq!(crate::listing::ignored("shared_models::some_parameters"), [""; 0]);
    let expected =
        ["padding_none__repr_short", "padding_zero__repr_long", "padding_zero__repr_short"];
    assert_eq!(names("shared_models::narrowed"), expected);
}
