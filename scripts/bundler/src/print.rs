//! Turns the bundle into ASCII text that fits the limit.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use proc_macro2::{Literal, TokenStream, TokenTree};
use syn::Lit;

use crate::manifest::Manifest;
use crate::source::Engine;
use crate::tokens::rewrite;

/// A little under AtCoder's 512 KiB.
pub const LIMIT_BYTES: usize = 500_000;
/// The spaces to a level, as `prettyplease` prints them.
const PRINTED_INDENT: usize = 4;

pub fn within_limit(manifest: &Manifest, engine: &Engine, bundle: TokenStream) -> Result<String> {
    let mut text = format!(
        "// {} {}, written by scripts/bundle. Edit the sources, not this file.\n{}",
        manifest.name,
        manifest.version,
        prettyplease::unparse(&syn::parse2(escape_literals(bundle)?)?)
    );
    text = indented(&text, "\t");
    if text.len() > LIMIT_BYTES {
        text = indented(&text, "");
    }
    ensure!(
        text.len() <= LIMIT_BYTES,
        "the bundle is {} bytes, over the limit of {LIMIT_BYTES}; its largest parts are {}",
        text.len(),
        largest_files(engine)
    );
    let stray = text.lines().find(|line| !line.is_ascii());
    ensure!(
        stray.is_none(),
        "the bundle is not ASCII: {}",
        stray.unwrap_or_default()
    );
    Ok(text)
}

/// No literal spans lines any more, so indentation means nothing. The outermost module gets none.
fn indented(text: &str, level: &str) -> String {
    let line = |line: &str| {
        let code = line.trim_start();
        let levels = ((line.len() - code.len()) / PRINTED_INDENT).saturating_sub(1);
        format!("{}{code}\n", level.repeat(levels))
    };
    text.lines().map(line).collect()
}

fn largest_files(engine: &Engine) -> String {
    let mut shares: Vec<_> = engine.shares.iter().collect();
    shares.sort_by_key(|(_, bytes)| Reverse(**bytes));
    let largest = shares.iter().take(3);
    let largest = largest.map(|(name, bytes)| format!("{name} ({bytes} bytes)"));
    largest.collect::<Vec<_>>().join(", ")
}

/// Respells each literal that is not one line of ASCII, with the same value.
fn escape_literals(tokens: TokenStream) -> Result<TokenStream> {
    rewrite(tokens, &mut |done, rest| {
        let TokenTree::Literal(literal) = &rest[0] else {
            return Ok(0);
        };
        if literal
            .to_string()
            .bytes()
            .all(|byte| matches!(byte, b' '..=b'~'))
        {
            return Ok(0);
        }
        let escaped = match Lit::new(literal.clone()) {
            Lit::Str(text) => format!("\"{}\"", text.value().escape_default()),
            Lit::Char(letter) => format!("'{}'", letter.value().escape_default()),
            Lit::ByteStr(bytes) => format!("b\"{}\"", bytes.value().escape_ascii()),
            Lit::CStr(text) => format!("c\"{}\"", text.value().to_bytes().escape_ascii()),
            _ => return Ok(0),
        };
        done.push(syn::parse_str::<Literal>(&escaped)?.into());
        Ok(1)
    })
}
