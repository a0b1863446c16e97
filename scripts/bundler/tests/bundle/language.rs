//! A bundle means what the compiler takes the crate to mean.

use crate::fixture::Fixture;

#[test]
fn modules_are_found_by_the_compilers_rules() {
    let probe = r#"
        mod flat;
        mod r#type;
        #[path = "elsewhere/named.rs"]
        mod renamed;
        mod inline {
            pub mod inner;
            #[path = "odd.rs"]
            pub mod pointed;
        }
        #[path = "moved"]
        mod folder { pub mod leaf; }
        pub fn report() -> String {
            #[path = "local.rs"]
            mod local;
            [flat::deep::N, r#type::child::N, renamed::child::N, inline::inner::N,
             inline::pointed::N, crate::probe::folder::leaf::N, local::N].concat()
        }"#;
    let leaves = [
        "probe/flat/deep",
        "probe/type/child",
        "elsewhere/child",
        "probe/inline/inner",
        "probe/inline/odd",
        "moved/leaf",
        "local",
    ];
    let mut fixture = Fixture::new(probe)
        .with(
            "src/probe/flat.rs",
            "//! Docs.\n#![allow(non_snake_case)]\npub mod deep; fn Odd() {}",
        )
        .with("src/probe/type/mod.rs", "pub mod child;")
        .with("src/elsewhere/named.rs", "pub mod child;");
    for (number, leaf) in leaves.iter().enumerate() {
        let source = format!("pub(in crate::probe) const N: &str = \"{number}\";");
        fixture = fixture.with(&format!("src/{leaf}.rs"), source);
    }
    assert_eq!(fixture.report(), "0123456");
}

#[test]
fn macros_keep_their_paths_and_their_doc_comments() {
    let probe = r#"
        #[macro_use]
        #[path = "macros.rs"]
        mod macros;
        const BASE: i32 = 20;
        documented! {
            /// Größe
            SIZE
        }
        pub fn report() -> String {
            format!("{} {} {SIZE} {}", crate::twice!(1), thrice!(1), nearby!())
        }"#;
    let macros = r#"
        #[macro_export]
        #[doc = "Twice."]
        macro_rules! twice { ($n:expr) => { 2 * ($n + $crate::probe::BASE) }; }
        macro_rules! thrice { ($n:expr) => { $crate::twice!($n) + crate::probe::BASE + $n }; }
        macro_rules! documented {
            (#[doc = $doc:literal] $name:ident) => { const $name: &str = $doc.trim_ascii(); };
        }
        macro_rules! nearby { () => { include_str!("note.txt") }; }"#;
    let fixture = Fixture::new(probe)
        .with("src/macros.rs", macros)
        .with("src/note.txt", "near");
    assert_eq!(fixture.report(), "42 63 Größe near");
}

#[test]
fn conditions_on_tests_and_features_are_settled_everywhere() {
    let probe = r#"
        #[cfg(test)] mod absent;
        #[cfg(any(test, feature = "slow"))] use rand::random;
        mod only_for_tests;
        mod inline { #![cfg(test)] mod absent; }
        #[cfg_attr(feature = "wide", path = "wide.rs")]
        #[cfg_attr(feature = "slow", path = "absent.rs")]
        mod chosen;

        #[cfg_attr(feature = "fast", derive(Clone), cfg_attr(not(test), derive(Debug)))]
        #[cfg_attr(feature = "cli", derive(rand::Random))]
        #[cfg_attr(all(feature = "fast", not(target_os = "none")), derive(Default))]
        struct Both { #[cfg(test)] gone: rand::Rng, #[cfg(feature = "fast")] kept: u8 }
        impl Both { #[cfg(test)] fn gone() { std::thread::spawn(|| ()); } }

        macro_rules! speed { () => {
            #[cfg(feature = "fast")] const SPEED: &str = "fast";
            #[cfg(not(feature = "fast"))] const SPEED: &str = "slow";
            #[cfg(test)] fn helper() { rand::random() }
        }; }
        speed!();

        pub fn report() -> String {
            #[cfg(test)] let gone = include_bytes!("absent");
            let list = [#[cfg(feature = "slow")] 1, #[cfg(feature = "wide")] 2, 3];
            let arm = match 0 { #[cfg(test)] 0 => "gone", _ => "kept" };
            let flags = (cfg!(test), cfg!(feature = "wide"), cfg!(any(test, not(target_os = "none"))));
            format!("{:?} {SPEED} {list:?} {arm} {flags:?} {}", Both::default().clone(), chosen::N)
        }"#;
    let fixture = Fixture::new(probe)
        .with(
            "src/probe/only_for_tests.rs",
            "#![cfg(test)]\nuse rand::gone;",
        )
        .with("src/wide.rs", "pub const N: u8 = 7;");
    assert_eq!(
        fixture.report(),
        "Both { kept: 0 } fast [2, 3] kept (false, true, true) 7"
    );
    let bundle = fixture.read("out.rs");
    assert!(
        !bundle.contains("gone") && bundle.contains("target_os"),
        "{bundle}"
    );
}

#[test]
fn included_files_are_embedded() {
    let probe = r#"
        const SMALL: &[u8; 3] = include_bytes!("data/small.bin");
        static LARGE: [u8; 300_001] = *std::include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/large.bin"));
        include!("data/items.rs");
        pub fn report() -> String {
            let ends = [&include_bytes!("data/a.bin")[..], include_bytes!("data/b.bin"), include_bytes!("data/a.bin")];
            let sum = 2 * include!("data/sum.rs");
            format!("{SMALL:?} {TEXT:?} {sum} {} {ends:?} {LARGE:?}", env!("CARGO_PKG_VERSION"))
        }"#;
    let bytes = |count: u32| {
        (0..count)
            .map(|at| (at * 7 + at / 256) as u8)
            .collect::<Vec<_>>()
    };
    let fixture = Fixture::new(probe)
        .with("src/data/small.bin", [0, b'"', 255])
        .with("src/data/a.bin", bytes(300))
        .with("src/data/b.bin", bytes(302))
        .with("large.bin", bytes(300_001))
        .with(
            "src/data/items.rs",
            r#"const TEXT: &str = concat!(include_str!("text.txt"), "!");"#,
        )
        .with("src/data/text.txt", "6×6\r\n\"")
        .with("src/data/sum.rs", "1 + 2");
    assert!(
        fixture
            .report()
            .starts_with(r#"[0, 34, 255] "6×6\r\n\"!" 6 1.2.3 [[0, 7, "#)
    );
}

#[test]
fn text_keeps_its_value_in_ascii() {
    let probe = r##"//! N² cells
        // ½ a comment, with `mod absent;` and #[cfg(test)]
        /** ⌈N²/2⌉ */
        pub fn report() -> String {
            let lookalike = "mod absent; crate::x log::info!() std::fs";
            let raw = r#"é\"
  x"#;
            format!("± {lookalike} {raw} {} {:?} {:?}", '🦀', c"é".to_bytes(), b"a
 b")
        }"##;
    let saved_on_windows = format!("\u{feff}{}", probe.replace('\n', "\r\n"));
    assert_eq!(
        Fixture::new(&saved_on_windows).report(),
        "± mod absent; crate::x log::info!() std::fs é\\\"\n  x 🦀 [195, 169] [97, 10, 32, 98]"
    );
}

#[test]
fn a_table_that_fits_only_without_indentation_is_bundled() {
    let probe = format!(
        "const TABLE: &[i16] = &[{}]; pub fn report() -> usize {{ TABLE.len() }}",
        "-1000i16,".repeat(45_000)
    );
    let bundle = Fixture::new(&probe).bundle(&[]);
    assert_eq!(bundle.matches("-1000i16,").count(), 45_000);
}

#[test]
fn the_bytes_do_not_depend_on_where_the_crate_is() {
    let bundle = || Fixture::new(crate::fixture::EMPTY_PROBE).bundle(&["--seed", "3"]);
    assert_eq!(bundle(), bundle());
}
