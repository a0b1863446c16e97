//! `site`: the page of `play` and the engine as WebAssembly, in a folder for a static host.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use files::{Kind, Output};
use page_engine::play::Menu;

use crate::console::say;
use crate::view::{Page, WORKER, data_block, page_at};

const ENGINE: Kind = Kind {
    name: "WebAssembly",
    recognises: |start| start.starts_with("\0asm"),
};

#[derive(clap::Args)]
pub struct SiteArgs {
    folder: PathBuf,
    /// The build of `page-engine` for the browser
    engine: PathBuf,
}

pub fn write_site(SiteArgs { folder, engine }: &SiteArgs) -> Result<ExitCode> {
    let index = page_at(&folder.join("index.html"))?;
    let engine = fs::read(engine).with_context(|| format!("cannot read {}", engine.display()))?;
    let page = Page::SITE.render(&[
        data_block("data", &Menu::default())?,
        data_block("worker", &WORKER)?,
    ]);
    Output::new(&folder.join("engine.wasm"), ENGINE)?.write(engine)?;
    index.write(page)?;
    say(index.path().display())?;
    Ok(ExitCode::SUCCESS)
}
