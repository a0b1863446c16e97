//! What a page gives away.

use crate::sandbox::Sandbox;

#[test]
fn a_page_has_no_folder_and_no_variables_value_and_the_records_have_both() {
    let sandbox = Sandbox::new();
    let home = sandbox.path("hideout").display().to_string();
    let setup = sandbox.shell("mkdir -p hideout/acme hideout/zenith; touch hideout/acme/net");
    assert_eq!(setup.status, Some(0));
    for client in ["acme", "zenith"] {
        sandbox.write(
            &format!("hideout/{client}/bot.sh"),
            "echo \"at $HOME/trace.py\" >&2; [ $1 = 2 ] && exit 1; exec \"$TESTER\" player random",
        );
    }
    let bot = |client| {
        format!("'env API_TOKEN=sesame sh {home}/{client}/bot.sh {{seed}} --net={home}/acme/net'")
    };
    let (one, other) = (bot("acme"), bot("zenith"));
    for command in [
        format!("run -N 4 -exec {one} -seed 1,2 --out a.jsonl"),
        format!("run -N 4 -exec {one} --opponent {other} -seed 1,2 --out b.jsonl"),
        format!("match {one} {other} builtin:random --sizes 4 --pairs 1 --ms 600000 --out c.jsonl"),
        "compare $PWD/a.jsonl $PWD/b.jsonl -o compare.html".into(),
        "view $PWD -o view.html".into(),
    ] {
        let outcome = sandbox.shell(&format!("HOME={home} \"$TESTER\" {command}"));
        assert_eq!(outcome.status, Some(0), "{outcome:?}");
    }
    let folder = home.trim_end_matches("/hideout");
    for page in ["compare.html", "view.html"].map(|page| sandbox.read(page)) {
        for secret in ["sesame", "hideout", "/acme", "/zenith", folder] {
            assert!(!page.contains(secret), "{secret}");
            assert!(sandbox.read("b.jsonl").contains(secret), "{secret}");
        }
        assert!(page.contains("at ~/trace.py") && page.contains("env API_TOKEN=… sh bot.sh"));
    }
    assert!(sandbox.read("view.html").contains("--net=net (2)"));
}
