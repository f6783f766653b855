//! Cargo's own flags and settings, under `cargo pairwise features`.

use crate::{Run, Scratch, list, package};

#[test]
fn a_lock_file_that_the_configuration_moves_is_used_and_left_alone() {
    const SETTING: &str = "resolver.lockfile-path = \"locks/Cargo.lock\"";
    let tail = "[features]\nfast = []\n[dependencies]\nhelper = { path = \"helper\" }\n[dev-dependencies]\nhelper = { path = \"helper\" }";
    for is_flag in [false, true] {
        let scratch = Scratch::with(&[
            ("Cargo.toml", &(package("shop", 2018) + tail)),
            ("src/lib.rs", ""),
            ("src/main.rs", "fn main() {}"),
            ("helper/Cargo.toml", &package("helper", 2021)),
            ("helper/src/lib.rs", ""),
            (".cargo/config.toml", if is_flag { "" } else { SETTING }),
        ]);
        let flag = if is_flag { format!("--config '{SETTING}'") } else { String::new() };
        let mut command = scratch.command(env!("CARGO"), &format!("generate-lockfile {flag}"));
        Run::of(&mut command).assert(0, &[]);
        // Cargo keeps the comments that a lock file starts with, so this one marks its copies.
        let lock =
            scratch.read("locks/Cargo.lock").replace("\nversion = 4", "\n# pinned\nversion = 4");
        scratch.write("locks/Cargo.lock", &lock);

        scratch.run(&format!("features -- check --locked {flag}")).assert(0, &[]);
        assert_eq!(scratch.read("locks/Cargo.lock"), lock);
        let mirror = format!("target/pairwise/{}", scratch.0.path().file_name().unwrap().display());
        assert!(scratch.read(&(mirror + "/Cargo.lock")).contains("# pinned"));
        assert!(!scratch.0.path().join("Cargo.lock").exists());
    }
}

#[test]
fn the_short_flag_for_the_manifest_is_taken_as_the_long_one_is() {
    let manifest = package("shop", 2021) + "[features]\nfast = []";
    let scratch = Scratch::with(&[("shop/Cargo.toml", &manifest), ("shop/src/lib.rs", "")]);
    assert_eq!(list(&scratch, "-m shop/Cargo.toml").len(), 2);
    for flag in ["-m other/Cargo.toml", "-qmother/Cargo.toml"] {
        let run = scratch.run(&format!("features -m shop/Cargo.toml -- check {flag}"));
        run.assert(2, &["would override the sets"]);
    }
}
