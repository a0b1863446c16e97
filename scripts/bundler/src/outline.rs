//! Keeps long functions from being inlined. The compiler optimises each anew in every caller,
//! which takes a sixth of its time and makes the bot no faster.

use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Block, ImplItemFn, ItemFn, parse_quote};

/// About five lines of code, with a space between tokens.
const LONGEST_INLINED_BYTES: usize = 200;

/// Leaves alone each function that has an `inline` attribute of its own.
pub fn long_functions(tree: &mut syn::File) {
    Outliner.visit_file_mut(tree);
}

struct Outliner;

impl VisitMut for Outliner {
    fn visit_item_fn_mut(&mut self, function: &mut ItemFn) {
        outline(&mut function.attrs, &function.block);
        visit_mut::visit_item_fn_mut(self, function);
    }

    fn visit_impl_item_fn_mut(&mut self, function: &mut ImplItemFn) {
        outline(&mut function.attrs, &function.block);
        visit_mut::visit_impl_item_fn_mut(self, function);
    }
}

fn outline(attributes: &mut Vec<Attribute>, body: &Block) {
    // By its text, to find one within `cfg_attr` too.
    let is_inline = |attribute: &Attribute| text(attribute).contains("inline");
    if text(body).len() > LONGEST_INLINED_BYTES && !attributes.iter().any(is_inline) {
        attributes.push(parse_quote!(#[inline(never)]));
    }
}

fn text(code: &impl ToTokens) -> String {
    code.to_token_stream().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_functions_without_a_wish_are_outlined() {
        let long = "work();".repeat(LONGEST_INLINED_BYTES);
        let file = |never: &str| {
            let source = format!(
                "fn short() {{}} {never} fn long() {{ {long} }} #[inline] fn hot() {{ {long} }}
                 impl Type {{ {never} fn long() {{ {long} }} }}"
            );
            syn::parse_file(&source).unwrap()
        };
        let mut tree = file("");
        long_functions(&mut tree);
        assert_eq!(text(&tree), text(&file("#[inline(never)]")));
    }
}
