//! The many ways to write that `codec = 2` does none of the work, and branches that are no skips.

#![allow(
    clippy::all,
    clippy::pedantic,
    unused,
    unused_results,
    for_loops_over_fallibles,
    reason = "the shapes under test"
)]

use std::panic::catch_unwind;
use std::task::{Context, Waker};

use pretty_assertions::assert_eq;

use crate::listing::{names, pairs};
use crate::scratch::Scratch;

fn work(_: [u8; 4]) {}
fn more(_: u8, _: u8) {}
fn set_up(_: u8, _: u8) {}
fn attempt(row: [u8; 4]) -> Result<Vec<u8>, ()> {
    Ok(row.to_vec())
}
fn is_retired(codec: u8) -> bool {
    codec == 2
}
fn lookup(codec: u8) -> Option<u8> {
    (codec != 2).then_some(codec)
}
fn has_network() -> bool {
    true
}
fn with_server(port: u8, test: impl FnOnce(u8)) {
    test(port);
}
fn block_on(future: impl Future<Output = ()>) {
    assert!(std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())).is_ready());
}
macro_rules! skip_if {
    ($condition:expr) => {
        if $condition {
            return;
        }
    };
}
macro_rules! with_lock {
    ($name:expr, $body:block) => {
        $body
    };
}

/// A function for each body, and a list of their names.
macro_rules! bodies {
    ($list:ident($c:ident, $l:ident, $w:ident, $t:ident) $($name:ident $body:tt)*) => {
        const $list: &[&str] = &[$(stringify!($name)),*];
        $(
            #[pairwise::pairwise($c = 0..3, $l = 0..3, $w = 0..3, $t = 0..2)]
            fn $name($c: u8, $l: u8, $w: u8, $t: u8) $body
        )*
    };
}

bodies! { KNOWN(c, l, w, t)
    plain { if c == 2 { return; } work([c, l, w, t]); }
    under_if { if c != 2 { work([c, l, w, t]); } }
    under_else { if c == 2 { println!("skipping {c} {l}") } else { work([c, l, w, t]) } }
    under_if_let { if let 0 | 1 = c { work([c, l, w, t]); } }
    nested_ifs { if c < 9 { if c != 2 { work([c, l, w, t]); } } }
    two_ifs { if c == 0 { work([c, l, w, t]); } if c == 1 { work([c, l, w, t]); } }
    empty_arm { match c { 2 => {} _ => work([c, l, w, t]) } }
    unit_arm { match (c, t) { (0 | 1, _) => work([c, l, w, t]), (2, _) => (), _ => unreachable!() } }
    guarded_arm { match c { n if n < 2 => work([c, l, w, t]), _ => {} } }
    returning_arm { let n = match c { 2 => return, n => n }; work([n, l, w, t]); }
    arm_that_checks_one_value { match c { 2 => assert!(is_retired(c)), _ => work([c, l, w, t]) } }
    continues { for _ in ["", "abc"] { if c == 2 { continue; } work([c, l, w, t]); } }
    continues_outer { 'all: for _ in 0..2 { for _ in 0..2 { if c == 2 { continue 'all; } } work([c, l, w, t]); } }
    breaks_a_loop { loop { if c == 2 { break; } work([c, l, w, t]); break; } }
    breaks_a_block { 'test: { if c == 2 { break 'test; } work([c, l, w, t]); } }
    empty_range { for _ in c..2 { work([c, l, w, t]); } }
    no_turn_of_while { while c < 2 { work([c, l, w, t]); break; } }
    no_item { (c..2).for_each(|_| work([c, l, w, t])); }
    then { (c != 2).then(|| work([c, l, w, t])); }
    short_circuit { assert!(c == 2 || attempt([c, l, w, t]).is_ok(), "{c}"); }
    in_async_block { block_on(async { if c == 2 { return; } work([c, l, w, t]); }); }
    in_closure { with_server(l, |l| { if c == 2 { return; } work([c, l, w, t]) }); }
    in_called_closure { (|| { if c != 2 { work([c, l, w, t]); } })(); }
    in_thread { std::thread::spawn(move || { if c == 2 { return; } work([c, l, w, t]); }).join().unwrap(); }
    in_named_future { let test = async { if c == 2 { return; } work([c, l, w, t]); }; block_on(test); }
    in_helper { let check = |w| work([c, l, w, t]); if c != 2 { check(w); } }
    in_caught_closure { let result = catch_unwind(|| { if c != 2 { work([c, l, w, t]) } }); assert!(result.is_ok()); }
    in_a_let { let result = if c == 2 { Ok(()) } else { attempt([c, l, w, t]).map(drop) }; result.unwrap(); }
    in_a_macro { with_lock!("port", { if c != 2 { work([c, l, w, t]); } }); }
    only_lets { if c != 2 { let _ = attempt([c, l, w, t]).unwrap(); } }
    only_prints { let n = l + 1; if c != 2 { println!("{c} {n} {w} {t}"); } }
    return_after_the_work { if c != 2 { work([c, l, w, t]); return; } }
    return_in_else { if c != 2 { work([c, l, w, t]); } else { return; } }
    after_lets { let row = [c, l, w, t]; let copy = row.to_vec(); if c != 2 { work(row); } }
    guard_after_lets { let row = [c, l, w, t]; if c == 2 { return; } work(row); }
    after_a_log { println!("{c} {l} {w} {t}"); if c != 2 { work([c, l, w, t]); } }
    after_one_check { assert!(l < 3); if c != 2 { work([c, l, w, t]); } }
    after_set_up { set_up(l, w); if c != 2 { work([c, l, w, t]); } }
    after_a_builder { let mut row = vec![]; row.extend([c, l]); row[0] += w; if c != 2 { more(row[0], t); } }
    after_the_environment { if !has_network() { return; } if c != 2 { work([c, l, w, t]); } }
    before_clean_up { let row = vec![c, l, w, t]; if c != 2 { more(row[0], row[1]); } drop(row); }
}

bodies! { UNKNOWN(c, l, w, t)
    by_a_call { if !is_retired(c) { work([c, l, w, t]); } }
    return_by_a_call { if is_retired(c) { return; } work([c, l, w, t]); }
    by_a_variable { let skips = c == 2; if !skips { work([c, l, w, t]); } }
    by_a_flag { let mut skips = false; if c == 2 { skips = true; } if !skips { work([c, l, w, t]); } }
    by_a_shadow { let original = c; let c = 2 - c; if c != 0 { work([original, l, w, t]); } }
    by_a_binding { if let Some(c) = lookup(c) { work([c, l, w, t]); } }
    by_a_chain { if let Some(c) = lookup(c) && c < 9 { work([c, l, w, t]); } }
    by_let_else { let Some(c) = lookup(c) else { return }; work([c, l, w, t]); }
    by_an_option { for c in lookup(c) { work([c, l, w, t]); } }
    by_an_inner_constant { const RETIRED: u8 = 2; if c != RETIRED { work([c, l, w, t]); } }
    by_a_closures_argument { let check = |n: u8| { if n != 2 { more(l, w) } }; check(c); }
    by_shared_state { set_up(c, c); if has_network() { work([c, l, w, t]); } }
    by_a_local_macro { macro_rules! need { ($it:expr) => { if !$it { return; } } } need!(c != 2); work([c, l, w, t]); }
    by_a_macros_name { skip_if!(c == 2); work([c, l, w, t]); }
    inside_an_argument { more(if c == 2 { return } else { c }, 0); work([c, l, w, t]); }
    with_the_environment { if has_network() && c != 2 { work([c, l, w, t]); } }
    under_cfg { #[cfg(test)] if c == 2 { return; } work([c, l, w, t]); }
}

bodies! { NO_SKIPS(c, l, w, t)
    straight { work([c, l, w, t]); }
    adds { work([c, l, w, t]); if c == 1 { more(l, w); } }
    adds_by_a_call { work([c, l, w, t]); if is_retired(c) { more(l, w); } }
    adds_first { if c == 1 { more(l, w); } work([c, l, w, t]); }
    adds_in_an_arm { let out = attempt([c, l, w, t]); assert!(out.is_ok()); match c { 1 => more(l, w), _ => {} } }
    adds_in_a_loop { for n in 0..2 { work([c, l, w, t]); if c == n { continue; } more(l, w); } }
    adds_in_a_closure { with_server(l, |l| { work([c, l, w, t]); if c == 2 { return; } more(l, w) }); }
    adds_to_a_failure { if attempt([c, l, w, t]).is_err() { panic!() } if c == 1 { more(l, w); } }
    works_either_way { if c == 2 { more(l, w) } else { work([c, l, w, t]) } }
    works_in_each_arm { match c { 0 => more(l, l), 1 => more(l, w), _ => work([c, l, w, t]) } }
    fails_or_passes { match attempt([c, l, w, t]) { Ok(_) => {} Err(()) => panic!() } }
    aborts_or_passes { if c + l > 9 { std::process::abort() } }
    fails_or_works { match attempt([c, l, w, t]) { Ok(out) => assert_eq!(out.len(), 4), Err(()) => panic!() } }
    returns_when_done { work([c, l, w, t]); if is_retired(c) { return; } }
    excuses_a_result { assert!(attempt([c, l, w, t]).is_ok() || is_retired(c)); }
    configures { let mut row = [0, l, w, t]; if c == 1 { row[0] = c; } work(row); }
    chooses_a_value { let n = if is_retired(c) { 0 } else { l }; work([c, n, w, t]); }
    sets_up_in_a_loop { let mut all = vec![]; for n in 0..l { if n == c { continue; } all.push(n); } more(all.len() as u8, w); }
    goes_over_the_result { for n in attempt([c, l, w, t]).unwrap() { assert!(n < 3); } }
    always_turns { for n in 0..=l { work([c, n, w, t]); } }
    turns_for_each_of_a_list { for n in [l, 0] { work([c, n, w, t]); } }
    computes_in_a_closure { let pick = |n| { if c == 2 { return 0; } n + l }; more(pick(w), t); }
    needs_the_network { let row = [c, l, w, t]; if has_network() { work(row); } }
    needs_a_variable { set_up(c, l); if std::env::var("NEVER_SET").is_err() { work([c, l, w, t]); } }
    needs_a_platform { let row = [c, l, w, t]; if cfg!(target_os = "none") { return; } work(row); }
}

/// How many pairs reach the work, and how many tests there are.
fn reach(function: &str) -> (usize, usize) {
    let tests = names(&format!("skips::{function}"));
    (pairs(tests.iter().filter(|name| !name.starts_with("c_2"))).len(), tests.len())
}

#[test]
fn a_skip_that_the_macro_can_read_gets_the_rows_of_the_plain_guard() {
    let plain = reach("plain");
    assert_eq!(plain.0, 37);
    let wrong: Vec<_> =
        KNOWN.iter().map(|name| (name, reach(name))).filter(|it| it.1 != plain).collect();
    assert_eq!(wrong, []);
    for name in KNOWN.iter().flat_map(|function| names(&format!("skips::{function}"))) {
        assert_eq!(name.starts_with("c_2"), name.ends_with("__returns"), "{name}");
    }
}

#[test]
fn any_other_gets_a_suite_for_each_value_of_its_decider() {
    let wrong: Vec<_> =
        UNKNOWN.iter().map(|name| (name, reach(name))).filter(|it| it.1 != (37, 27)).collect();
    assert_eq!(wrong, []);
}

#[test]
fn a_branch_that_skips_nothing_changes_no_row() {
    let straight = names("skips::straight");
    let wrong: Vec<_> =
        NO_SKIPS.iter().filter(|name| names(&format!("skips::{name}")) != straight).collect();
    assert_eq!((straight.len(), wrong), (9, vec![]));
}

#[pairwise::pairwise(c = 0..3, l = 0..3, w = 0..3, t = 0..2, _u = 0..2, early_return(c))]
fn second_return(c: u8, l: u8, w: u8, t: u8, _u: u8) {
    if is_retired(c) {
        return;
    }
    let is_slow = l == 1;
    if is_slow {
        return;
    }
    work([c, l, w, t]);
}

#[pairwise::pairwise(c = 0..3, l = 0..3, w = 0..3, t = 0..2, early_return(c))]
fn narrowed(c: u8, l: u8, w: u8, t: u8) {
    let row = [c, l, w, t];
    if !is_retired(row[0]) {
        work(row);
    }
}

#[test]
fn early_return_narrows_what_the_macro_infers_and_silences_nothing_else() {
    let tests = names("skips::second_return");
    let working = tests.iter().filter(|name| !name.starts_with("c_2") && !name.contains("l_1"));
    assert_eq!(pairs(working).len(), 4 * 6 + 6 * 4);
    assert_eq!(reach("narrowed"), (37, 27));
}

#[pairwise::pairwise(input = ["", "abc"], l = 0..3, w = 0..3)]
fn empty_list(input: &str, l: u8, w: u8) {
    for byte in input.bytes() {
        work([byte, l, w, 0]);
    }
}

#[test]
fn a_loop_over_an_empty_value_is_a_skip() {
    let tests = names("skips::empty_list");
    assert_eq!(pairs(tests.iter().filter(|name| name.starts_with("input_abc"))).len(), 15);
}

#[test]
fn with_in_a_guard_that_calls_code_runs_only_where_it_is_written() {
    let source = r#"#![cfg(test)]
        use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
        static IS_READY: AtomicBool = AtomicBool::new(false);
        fn is_retired(c: u8) -> bool { println!("\nASKED"); IS_READY.load(Relaxed) && c == 2 }
        fn work(name: &str, [c, l, w, t]: [u8; 4]) { println!("\n{name} c_{c}__l_{l}__w_{w}__t_{t}"); }
        pairwise::model! { iterated { c in 0..3, l in 0..3, w in 0..3, t in 0..2 } }

        #[pairwise::pairwise(model = iterated)]
        fn calls(c: u8, l: u8, w: u8, t: u8) {
            IS_READY.store(true, Relaxed);
            if is_retired(c) { return; }
            work("CALLS", [c, l, w, t]);
        }

        #[pairwise::pairwise(model = iterated)]
        fn matches(c: u8, l: u8, w: u8, t: u8) {
            match (c, t) { (2, _) => {} (_, 0) => work("MATCHES", [c, l, w, t]), _ => work("MATCHES", [c, l, w, t]) }
        }

        #[pairwise::pairwise(model = iterated)]
        fn idles(c: u8, l: u8, w: u8, t: u8) { if c > 2 { work("IDLES", [c, l, w, t]); } }
    "#;
    let scratch = Scratch::new("skips", source);
    let output = scratch.run("cargo test -- --nocapture --skip idles").passes();
    let rows = |prefix| {
        Vec::from_iter(
            output.lines().filter_map(|line| Some(line.strip_prefix(prefix)?.to_owned())),
        )
    };
    assert_eq!((pairs(&rows("CALLS ")).len(), rows("ASKED").len()), (37, 27));
    assert_eq!((pairs(&rows("MATCHES ")).len(), rows("MATCHES ").len()), (37, 9));
    scratch.run("cargo test idles").fails_with("every row skips the work");
}

#[pairwise::pairwise(T = [u8, u64], l = 0..3, w = 0..3)]
fn by_a_type<T>(l: u8, w: u8) {
    if size_of::<T>() == 1 {
        more(l, w);
    }
}

#[test]
fn a_type_may_decide_a_skip() {
    assert_eq!(names("skips::by_a_type").len(), 18);
}
