//! Each mistake and its message. `TRYBUILD=overwrite` records a changed message.

#[test]
fn each_mistake_gets_its_own_error() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
