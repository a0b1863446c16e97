//! What Cargo knows about the engine's package.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// A bundle does without this default feature, and those that it turns on.
const COMMAND_LINE_FEATURE: &str = "cli";

pub struct Manifest {
    pub name: String,
    pub version: String,
    /// The folder of `Cargo.toml`.
    pub root: PathBuf,
    /// The features that are on.
    pub features: BTreeSet<String>,
    /// Every dependency, as source code spells it.
    pub crates: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    manifest_path: PathBuf,
    features: BTreeMap<String, Vec<String>>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
}

impl Manifest {
    pub fn read(root: &Path) -> Result<Self> {
        let root = root
            .canonicalize()
            .with_context(|| format!("cannot open {}", root.display()))?;
        let package = package(&root.join("Cargo.toml"))?;
        let features = features(&package.features);
        let crates = package.dependencies.into_iter();
        Ok(Self {
            name: package.name,
            version: package.version,
            root,
            features,
            crates: crates
                .map(|used| used.rename.unwrap_or(used.name).replace('-', "_"))
                .collect(),
        })
    }

    /// A file's name for messages and for the bundle, the same wherever the checkout is.
    pub fn name_of(&self, file: &Path) -> String {
        let relative = file.strip_prefix(&self.root).unwrap_or(file);
        relative.display().to_string()
    }
}

fn package(manifest: &Path) -> Result<Package> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["metadata", "--format-version=1", "--no-deps", "--offline"])
        .arg("--manifest-path")
        .arg(manifest)
        .output()
        .context("cannot run cargo")?;
    ensure!(
        output.status.success(),
        "cargo cannot read {}:\n{}",
        manifest.display(),
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice::<Metadata>(&output.stdout)?
        .packages
        .into_iter()
        .find(|package| package.manifest_path == manifest)
        .with_context(|| format!("{} declares no package", manifest.display()))
}

/// The features of a default build, so that the bundle is the bot that was tested.
fn features(declared: &BTreeMap<String, Vec<String>>) -> BTreeSet<String> {
    let (mut on, mut pending) = (BTreeSet::new(), vec!["default"]);
    while let Some(name) = pending.pop() {
        if let Some(implied) = declared.get(name)
            && name != COMMAND_LINE_FEATURE
            && on.insert(name.to_owned())
        {
            pending.extend(implied.iter().map(String::as_str));
        }
    }
    on
}
