//! Turns the bundle into ASCII text that fits the limit.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use proc_macro2::{Delimiter, Literal, Spacing, TokenStream, TokenTree};
use syn::Lit;

use crate::manifest::Manifest;
use crate::source::Engine;
use crate::tokens::rewrite;

/// A little under AtCoder's 512 KiB.
pub const LIMIT_BYTES: usize = 500_000;
/// How the first line ends. A file that has it may be replaced.
pub const SIGNATURE: &str = "written by scripts/bundle. Edit the sources, not this file.";
/// The neighbours that would be read as one token, or as the start of a comment.
const MERGING: &str =
    ":: -> => == != <= >= && || << >> += -= *= /= %= ^= &= |= .. .= // /* <- ## #\"";

pub fn within_limit(manifest: &Manifest, engine: &Engine, bundle: TokenStream) -> Result<String> {
    let text = format!(
        "// {} {}, {SIGNATURE}\n{}\n",
        manifest.name,
        manifest.version,
        tightly(escape_literals(bundle)?)
    );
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

/// A statement or an item to a line, with only the spaces that keep tokens apart.
fn tightly(tokens: TokenStream) -> String {
    let mut text = String::new();
    print(tokens, true, &mut text);
    text
}

fn print(tokens: TokenStream, has_lines: bool, text: &mut String) {
    let mut previous = None;
    for token in tokens {
        let (open, close) = match &token {
            TokenTree::Group(group) => match group.delimiter() {
                Delimiter::Parenthesis => ("(".into(), ")"),
                Delimiter::Brace => ("{".into(), "}"),
                Delimiter::Bracket => ("[".into(), "]"),
                Delimiter::None => (" ".into(), " "),
            },
            leaf => (leaf.to_string(), ""),
        };
        if let Some(previous) = &previous {
            let starts_a_word = !matches!(token, TokenTree::Group(_) | TokenTree::Punct(_))
                || open.starts_with(['#', '\'']);
            let merges = || {
                let mut pairs = MERGING.split(' ').map(|pair| pair.split_at(1));
                pairs.any(|(left, right)| text.ends_with(left) && open.starts_with(right))
            };
            *text += match previous {
                TokenTree::Punct(mark) if has_lines && mark.as_char() == ';' => "\n",
                TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint => "",
                TokenTree::Group(_) if has_lines && text.ends_with('}') && starts_a_word => "\n",
                TokenTree::Ident(_) | TokenTree::Literal(_) if starts_a_word => " ",
                TokenTree::Punct(_) | TokenTree::Literal(_) if merges() => " ",
                _ => "",
            };
        }
        *text += &open;
        if let TokenTree::Group(group) = &token {
            print(group.stream(), group.delimiter() == Delimiter::Brace, text);
        }
        *text += close;
        previous = Some(token);
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_spaces_that_matter_stay() {
        for (source, tight) in [
            ("let a = [0; 2]; if b { c } d", "let a=[0;2];\nif b{c}\nd"),
            ("a / *b < -c & &d", "a/ *b< -c& &d"),
            ("x: ::y, 1. ..2., 0..=n", "x: ::y,1. ..2.,0..=n"),
            (
                "break 'a b 'c' \"d  e\" # \"f\"",
                "break 'a b 'c' \"d  e\" # \"f\"",
            ),
        ] {
            assert_eq!(tightly(source.parse().unwrap()), tight);
        }
    }
}
