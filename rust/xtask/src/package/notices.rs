//! The licences of everything that is compiled into the library.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{files, process, workspace};

const INTRODUCTION: &str = "# Third-party notices

Quadland's library contains the Rust standard library (MIT OR Apache-2.0) and the unmodified crates below. Ship this file
with a game that uses the addon.

The `godot` crates are under the Mozilla Public License 2.0, which is at <https://mozilla.org/MPL/2.0/>. It covers their
own files, whose source is at the address in the table, and asks nothing of a game's code.

The definitions of coordinate systems are from the EPSG Geodetic Parameter Dataset, which IOGP owns.

| Crate | Licence | Authors | Source |
| --- | --- | --- | --- |
";

pub fn compose() -> Result<String> {
    let linked = "tree --package quadland --edges normal,no-proc-macro --target all --prefix none";
    let linked = process::output(&mut workspace::cargo(linked.split(' ')))?;
    let metadata = process::output(&mut workspace::cargo(["metadata", "--format-version", "1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut notices = INTRODUCTION.to_owned();
    let mut users_of_text = BTreeMap::<String, Vec<&str>>::new();
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let (name, version) = (field("name"), format!("v{}", field("version")));
        let is_ours = package["source"].is_null();
        if is_ours || !linked.lines().any(|line| line.split(' ').take(2).eq([name, &version])) {
            continue;
        }
        notices +=
            &format!("| {name} {version} | {} | {} | {} |\n", field("license"), authors(package), field("repository"));
        for text in licence_texts(Path::new(field("manifest_path")).with_file_name("").as_path())? {
            users_of_text.entry(text).or_default().push(name);
        }
    }
    for (text, users) in users_of_text {
        notices += &format!("\n## {}\n\n````text\n{text}\n````\n", users.join(", "));
    }
    Ok(notices)
}

/// Their names, without their addresses.
fn authors(package: &Value) -> String {
    let authors = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
    authors.filter_map(|author| author.split(" <").next()).collect::<Vec<_>>().join(", ")
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if entry.path().is_file() && ["LICEN", "COPYING", "NOTICE"].iter().any(|start| name.starts_with(start)) {
            texts.push(files::read(&entry.path())?.trim().to_owned());
        }
    }
    Ok(texts)
}
