//! Models and plans that are read from files.

use std::net::IpAddr;

use pairwise::{Row, pairwise};
use pretty_assertions::assert_eq;

use crate::listing::{count_with, names, pairs};

#[pairwise(model = "tests/models/server.pict", retries = [0, 3], constraint = cluster_size * retries < 5000)]
fn pict(
    #[row] row: Row,
    file_system: &str,
    cluster_size: i32,
    compression: bool,
    address: IpAddr,
    retries: i32,
) {
    assert!(file_system == "NTFS" || !compression);
    assert!(address.is_loopback() && cluster_size * retries < 5000);
    assert_eq!(row.is_invalid(), cluster_size < 0);
    assert_eq!(row.label("file_system"), file_system);
}

#[pairwise(model = "tests/models/sizes.acts")]
fn acts(width: u8, height: String) {
    assert!(width + height.parse::<u8>().unwrap() < 4);
}

#[test]
fn a_file_gives_parameters_and_rules() {
    let tests = names("model_files::pict");
    for segment in ["file_system_ext3", "cluster_size_neg_1", "compression_true", "address_1"] {
        assert!(count_with(&tests, segment) > 0, "no row has {segment}");
    }
    let tests = names("model_files::acts");
    assert_eq!(tests, ["width_1__height_1", "width_1__height_2", "width_2__height_1"]);
}

#[pairwise(a = 0..2, b = 0..2, c = 0..2, plan = "tests/plans/pinned.tsv")]
fn pinned(_a: u8, _b: u8, _c: u8) {}

#[pairwise(a = [#[cfg(false)] 0, 1], b = 0..2, c = 0..2, plan = "tests/plans/pinned.tsv")]
fn pinned_in_part(_a: u8, _b: u8, _c: u8) {}

#[test]
fn a_plan_gives_exactly_its_rows() {
    assert_eq!(
        names("model_files::pinned"),
        ["a_0__b_0__c_0", "a_0__b_1__c_1", "a_1__b_0__c_1", "a_1__b_1__c_0", "a_1__b_1__c_1"]
    );
    assert_eq!(pairs(&names("model_files::pinned_in_part")).len(), 8);
}
