//! ACTS's XML, as a model and as rows.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    pairwise_cli::fuzzing::read_model(bytes).iter().for_each(pairwise_fuzz::check_workbook);
    pairwise_fuzz::check_rewrite(pairwise_fuzz::MODEL, bytes);
});
