//! Builds the bundle around the engine: its options, its way in, and stand-ins for `log` and for
//! embedded files. All of it is in one module, so that no name clashes with a harness's.

use anyhow::{Context, Result};
use base64::Engine as _;
use base64::alphabet::Alphabet;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{Ident, Item, parse_quote};

use crate::outline;
use crate::source::Engine;
use crate::tokens::{drop_prefix, is_qualified, rewrite, segment};

/// How a harness reaches the bot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// The text protocol.
    Main,
    /// `Bot::init` and `reply`.
    Calls,
}

pub struct Recipe {
    /// What to do to a default `options`.
    pub statements: Vec<String>,
    pub keep_log: bool,
    pub entry: Entry,
}

/// The modules that only `main` reaches.
const MAIN_MODULES: [&str; 2] = ["bench", "protocol"];

/// What `from_base64` decodes in one step.
const RUN_BYTES: usize = 12;

pub fn bundle(engine: &Engine, recipe: &Recipe) -> Result<TokenStream> {
    let mut tree = engine.tree.clone();
    bake(&mut tree.items, &recipe.statements)?;
    if recipe.entry == Entry::Calls {
        tree.items.retain(|item| {
            !matches!(item, Item::Mod(module) if MAIN_MODULES.iter().any(|name| module.ident == name))
        });
    }
    outline::long_functions(&mut tree);
    let mut exported = ExportedMacros::default();
    exported.visit_file_mut(&mut tree);
    let (exported, log, data) = (exported.0, log(recipe.keep_log)?, data(&engine.packed)?);
    let (inner_entry, outer_entry) = entry(recipe.entry)?;
    let contents = move_paths(quote!(#tree #log #data #inner_entry))?;
    // Much of a library is unused in any one program.
    Ok(quote! {
        #[allow(dead_code, unused_imports, unused_macros, unused_parens)]
        pub mod pseudotonga {
            #contents
            #(pub(crate) use crate::#exported;)*
        }
        #outer_entry
    })
}

/// Writes the options into `options::submitted`.
fn bake(items: &mut [Item], statements: &[String]) -> Result<()> {
    if statements.is_empty() {
        return Ok(());
    }
    let function = items
        .iter_mut()
        .filter_map(|item| match item {
            Item::Mod(module) if module.ident == "options" => module.content.as_mut(),
            _ => None,
        })
        .flat_map(|(_, items)| items)
        .find_map(|item| match item {
            Item::Fn(function) if function.sig.ident == "submitted" => Some(function),
            _ => None,
        })
        .context("src/options: there is no `fn submitted` to bake the options into")?;
    let statements = parse(&statements.concat())?;
    function.block = parse_quote!({
        let mut options = Options::default();
        #statements
        options
    });
    Ok(())
}

/// What goes inside the module, and what after it.
fn entry(entry: Entry) -> Result<(TokenStream, TokenStream)> {
    let main = parse(include_str!("../templates/main.rs"))?;
    Ok(match entry {
        Entry::Main => (
            quote!(pub mod bundled_main { #main }),
            quote! {
                fn main() -> std::process::ExitCode {
                    pseudotonga::bundled_main::main()
                }
            },
        ),
        Entry::Calls => (quote!(), quote! { pub use self::pseudotonga::Bot; }),
    })
}

fn log(keep: bool) -> Result<TokenStream> {
    let template = parse(include_str!("../templates/log.rs"))?;
    let macros = ["Error", "Warn", "Info", "Debug", "Trace"].map(|level| {
        let (level, name) = (
            format_ident!("{level}"),
            format_ident!("{}", level.to_lowercase()),
        );
        // A plain `use warn` would be ambiguous with the attribute.
        let private = format_ident!("log_{name}");
        quote! {
            macro_rules! #private {
                ($($rest:tt)+) => {
                    $crate::bundled_log::log!($crate::bundled_log::Level::#level, $($rest)+)
                };
            }
            pub(crate) use #private as #name;
        }
    });
    Ok(quote! {
        mod bundled_log {
            const KEEP: bool = #keep;
            #template
            #(#macros)*
        }
    })
}

fn data(packed: &[Vec<u8>]) -> Result<TokenStream> {
    if packed.is_empty() {
        return Ok(quote!());
    }
    let template = parse(include_str!("../templates/data.rs"))?;
    // Each digit has its value in its lowest six bits.
    let digits: String = ('@'..='~').chain(['?']).collect();
    let base64 = GeneralPurpose::new(&Alphabet::new(&digits)?, NO_PAD);
    let constants = packed.iter().enumerate().map(|(index, bytes)| {
        let name = format_ident!("FILE_{index}");
        let length = Literal::usize_unsuffixed(bytes.len());
        let mut padded = bytes.clone();
        padded.resize(bytes.len().next_multiple_of(RUN_BYTES), 0);
        let runs = Literal::usize_unsuffixed(padded.len() / RUN_BYTES);
        let text = parse(&format!("br\"{}\"", base64.encode(padded)))?;
        Ok(quote!(pub const #name: &[u8; #length] = &from_base64::<#length, #runs>(#text);))
    });
    let constants = constants.collect::<Result<Vec<_>>>()?;
    Ok(quote!(mod bundled_data { #template #(#constants)* }))
}

fn parse(source: &str) -> syn::Result<TokenStream> {
    syn::parse_str(source)
}

/// Points `crate::` at the engine's new place, and `log::` at the stand-in.
fn move_paths(tokens: TokenStream) -> Result<TokenStream> {
    rewrite(tokens, &mut |done, rest| {
        match segment(rest) {
            Some((name, _)) if name == "crate" => done.extend(quote!(crate::pseudotonga)),
            Some((name, _)) if name == "log" && !is_qualified(done) => {
                drop_prefix(done);
                done.extend(quote!(crate::pseudotonga::bundled_log));
            }
            _ => return Ok(0),
        }
        Ok(1)
    })
}

/// `#[macro_export]` puts a macro at the root of the file, where moved paths would miss it.
#[derive(Default)]
struct ExportedMacros(Vec<Ident>);

impl VisitMut for ExportedMacros {
    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        if item
            .attrs
            .iter()
            .any(|found| found.path().is_ident("macro_export"))
        {
            self.0.extend(item.ident.clone());
        }
    }
}
