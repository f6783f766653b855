//! ACTS models. The last line keeps any input from being read as PICT.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    pairwise_fuzz::check_model(&format!("{}\n[Parameter]", String::from_utf8_lossy(bytes)));
});
