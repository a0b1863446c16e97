//! Puts the files of `web/` and some data together as one HTML document.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

macro_rules! web_file {
    ($($part:literal),+) => {
        include_str!(concat!("../../web/", $($part),+))
    };
}

/// Pairs the name by which each script is imported with its text.
macro_rules! modules {
    ($($name:literal),+) => {
        &[$((concat!("#", $name), web_file!("js/", $name, ".js"))),+]
    };
}

/// The modules of the page for playing and analysing, after those of a back end.
macro_rules! app_modules {
    ($($backend:literal),+) => {
        modules![
            $($backend),+, "app", "cells", "clipboard", "notation", "play/game", "play/session",
            "play/setup", "analysis/address", "analysis/board", "analysis/editor", "analysis/findings",
            "analysis/history", "analysis/importer", "analysis/marks", "analysis/move-list",
            "analysis/overlay", "analysis/records", "analysis/settings", "analysis/thinker", "analysis/tree"
        ]
    };
}

type Modules = &'static [(&'static str, &'static str)];

/// The script that the static site runs its engine in.
pub const WORKER: &str = web_file!("js/backend/worker.js");
const FRAME: &str = web_file!("page.html");
/// Stands twice in the frame: in its head and in its body.
const SLOT: &str = "<!-- slot -->";
/// Markup that stands in several places, after the comment that holds each place.
const SHARED_MARKUP: [(&str, &str); 2] = [
    ("<!-- transport -->", web_file!("transport.html")),
    ("<!-- grammar -->", web_file!("grammar.html")),
];
const COMMON_STYLES: [&str; 2] = [web_file!("css/base.css"), web_file!("css/board.css")];
const COMMON_MODULES: Modules = modules![
    "board", "controls", "dialog", "dom", "format", "groups", "location", "names", "theme"
];

/// The markup, styles and scripts of one of the pages. The first module is the one that is run.
pub struct Page {
    body: &'static str,
    styles: &'static [&'static str],
    modules: Modules,
}

impl Page {
    pub const VIEW: Self = Self {
        body: web_file!("view.html"),
        styles: &[web_file!("css/match.css"), web_file!("css/game.css")],
        modules: modules![
            "view/main",
            "view/game-list",
            "view/game-plots",
            "view/game-view",
            "view/logs",
            "view/playback",
            "view/results",
            "view/route",
            "view/transcript",
            "clipboard",
            "interval",
            "notation",
            "plot",
            "transport"
        ],
    };

    pub const COMPARE: Self = Self {
        body: web_file!("compare.html"),
        styles: &[
            web_file!("css/match.css"),
            web_file!("css/game.css"),
            web_file!("css/compare.css"),
        ],
        modules: modules![
            "compare/main",
            "compare/figures",
            "compare/pair-view",
            "compare/route",
            "compare/seed-list",
            "clipboard",
            "interval",
            "notation",
            "plot",
            "transport"
        ],
    };

    pub const PLAY: Self = Self::app(app_modules!["backend/tester"]);

    pub const SITE: Self = Self::app(app_modules!["backend/site", "backend/engine"]);

    const fn app(modules: Modules) -> Self {
        Self {
            body: concat!(web_file!("play.html"), web_file!("analysis.html")),
            styles: &[web_file!("css/play.css"), web_file!("css/analysis.css")],
            modules,
        }
    }

    /// The document, with `blocks` made by [`data_block`].
    pub fn render(&self, blocks: &[String]) -> String {
        let styles = [&COMMON_STYLES, self.styles].concat().concat();
        let head = format!(
            "<style>\n{styles}</style>\n<script type=\"importmap\">{}</script>\n\
             <script type=\"module\">import \"{}\";</script>",
            self.import_map(),
            self.modules[0].0
        );
        let markup = (SHARED_MARKUP.iter()).fold(self.body.to_owned(), |markup, (slot, shared)| {
            markup.replace(slot, shared)
        });
        let body = markup + &blocks.concat();
        FRAME.replacen(SLOT, &head, 1).replacen(SLOT, &body, 1)
    }

    /// Lets the scripts stay modules in a single file, with no bundler.
    fn import_map(&self) -> Value {
        let modules = COMMON_MODULES.iter().chain(self.modules);
        let imports = modules.map(|&(name, source)| {
            // Base64 would compress to half as much again. `<` could end the element.
            let escape = |text: String, sign| text.replace(sign, &format!("%{:02X}", sign as u8));
            let source = "%#<\n\t".chars().fold(source.to_owned(), escape);
            let address = format!("data:text/javascript,{source}");
            (name.to_owned(), address.into())
        });
        json!({ "imports": imports.collect::<Map<_, _>>() })
    }
}

/// An element that holds `data` as JSON, which the browser parses only when a script asks for it.
pub fn data_block(id: &str, data: &impl Serialize) -> Result<String> {
    // Only `<` can end the element early, and in JSON it can only be inside a string.
    let json = serde_json::to_string(data)?.replace('<', "\\u003c");
    Ok(format!(
        "<script type=\"application/json\" id=\"{id}\">{json}</script>\n"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_end_its_block() {
        let text = "</script><!--<script><b>";
        let block = data_block("data", &text).unwrap();
        let (_, json) = block.split_once('>').unwrap();
        let json = json.strip_suffix("</script>\n").unwrap();
        assert!(!json.contains('<'));
        assert_eq!(serde_json::from_str::<String>(json).unwrap(), text);
    }

    #[test]
    fn each_page_holds_every_module_that_it_imports() {
        for page in [Page::VIEW, Page::COMPARE, Page::PLAY, Page::SITE] {
            let held = page.import_map();
            let modules = COMMON_MODULES.iter().chain(page.modules);
            let lines = modules.flat_map(|(_, source)| source.lines());
            let imports = lines.filter_map(|line| line.strip_suffix("\";")?.split_once("from \""));
            let names: Vec<_> = imports.map(|(_, name)| name).collect();
            assert!(names.contains(&"#board"));
            for name in names {
                assert!(held["imports"][name].is_string(), "{name} is missing");
            }
        }
    }
}
