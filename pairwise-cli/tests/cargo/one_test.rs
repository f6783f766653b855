//! `cargo pairwise test` on functions with `in` or `where`, whose rows share one test.

use pretty_assertions::assert_eq;

use crate::Run;
use crate::test::User;

const CRASHING: &str = r#"
    #![cfg(test)]
    #[pairwise::pairwise(n in 0..4)]
    fn aborts(n: u8, m: bool) { if n == 2 && m { std::process::abort() } }
    mod later {
        #[pairwise::pairwise(n in 0..4)]
        fn fails(n: u8, m: bool) { assert!(n != 1 || m); }
        #[pairwise::pairwise(n in 0..4)]
        fn passes(n: u8, m: bool) { assert!(n < 4 || m); }
    }
"#;

#[track_caller]
fn assert_both_causes(run: &Run, code: i32) {
    run.assert(
        code,
        &["\naborts: 1 of 8 rows failed\n  cause: n = 2, m = true ", "cause: n = 1, m = false "],
    );
    assert_eq!(run.stdout.matches("cause: ").count(), 2, "{}", run.stdout);
}

#[test]
fn a_row_that_crashes_gets_a_cause_and_hides_no_other() {
    assert_both_causes(&User::new("crashing", CRASHING).run("test --lib -- --test-threads 1"), 101);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_row_that_crashes_gets_a_cause_under_nextest() {
    let user = User::new("crashing_nextest", CRASHING);
    assert_both_causes(&user.run("test --profile default --nextest"), 100);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_does_not_hide_that_one_row_was_asked_for() {
    let user = User::new("one_row_nextest", CRASHING);
    let mut command = user.command("test --profile default --nextest passes");
    command.env("PAIRWISE_ROW", "later::passes::n_0__m_true");
    Run::of(&mut command)
        .assert(100, &["PAIRWISE_ROW is set, so only later::passes::n_0__m_true ran"]);
}

#[test]
fn extra_rows_need_no_build_and_find_their_values_in_each_process() {
    let source = r#"
        #![cfg(test)]
        #[pairwise::pairwise(n in std::collections::HashSet::from([0, 1, 2, 3, 4, 5]))]
        fn shuffled(n: u8, m: bool, _k: bool) { assert!(n != 4 || m); }
        #[pairwise::pairwise(n in 0..3, _process in [1, 2].map(|k| (k, std::process::id())))]
        fn relabelled(n: u8, m: bool, _process: (u8, u32)) { assert!(n != 1 || !m); }
    "#;
    let user = User::new("ordered", source);
    let run = user.run("test --lib");
    run.assert(101, &["cause: n = 4, m = false ", "cause: n = 1, m = true "]);
    assert_eq!(run.stdout.matches("cause: ").count(), 2, "{}", run.stdout);
    assert!(!run.stderr.contains("building"), "{}", run.stderr);
    user.run("test --lib shuffled --only n=4").assert(101, &["failed: shuffled::n_4__m_false"]);
    user.run("test --lib shuffled --only n=3").assert(0, &["shuffled: 2 rows passed"]);
}

#[test]
fn an_exit_on_another_thread_is_a_failure() {
    let source = r#"
        #![cfg(test)]
        #[pairwise::pairwise(n in 0..3)]
        fn leaves(n: u8, m: bool) {
            if n == 1 && m { std::thread::spawn(|| std::process::exit(0)).join().unwrap() }
        }
    "#;
    let parts =
        ["leaves: the process exited before all its rows had run", "cause: n = 1, m = true "];
    User::new("leaving", source).run("test --lib").assert(101, &parts);
}

#[test]
fn a_row_that_hangs_gets_a_cause() {
    let source = r#"
        #![cfg(test)]
        #[pairwise::pairwise(n in 0..3)]
        fn hangs(n: u8, m: bool) {
            if n == 1 && m { std::thread::sleep(std::time::Duration::from_secs(120)) }
        }
    "#;
    let parts = ["so it counts as hung", "cause: n = 1, m = true ", "fails with:  timed out\n"];
    User::new("hanging", source).run("test --lib --timeout 2").assert(101, &parts);
}

#[test]
fn a_poisoned_lock_invents_no_cause() {
    let source = r#"
        #![cfg(test)]
        static LOCK: std::sync::Mutex<()> = std::sync::Mutex::new(());
        #[pairwise::pairwise(a in 0..3, b in 0..3, _c in 0..3)]
        fn locks(a: u8, b: u8, _c: u8) {
            let _held = LOCK.lock().unwrap();
            assert!(a != 1 || b != 1);
        }
    "#;
    let user = User::new("poisoned", source);
    for source in [source.to_owned(), source.replace(" in 0..3", " = 0..3")] {
        user.0.write("src/lib.rs", &source);
        let run = user.run("test --lib -- --test-threads 1");
        run.assert(101, &["cause: a = 1, b = 1 ", "passed alone, so rows may affect each other"]);
        assert_eq!(run.stdout.matches("cause: ").count(), 1, "{}", run.stdout);
    }
}
