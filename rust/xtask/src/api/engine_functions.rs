//! The list of the engine's functions that the library calls.
//!
//! The linker drops each binding that nothing can reach, and the debug profile inlines none. So the debug library's symbols
//! name all that we call, and all that gdext calls for us.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::addon::{self, Profile};
use crate::engine::Engine;
use crate::report::Outcome;
use crate::{files, process, workspace};

pub const LIST: &str = "rust/extension/src/ffi/loading/engine_functions.txt";

const SOURCE: &str = "rust/extension/src";

/// Calls that take a method's name. A bare name does not say whose method it is.
const CALLS_BY_NAME: [&str; 5] = [".call(", ".try_call(", ".callv(", ".call_deferred(", ".try_call_deferred("];

const CAN_READ_SYMBOLS: bool = cfg!(target_os = "linux");

/// A function of the engine, at our API level.
struct Function {
    owner: String,
    name: String,
    hash: i64,
    /// Whether it is a method of a class that games have, as well as the editor.
    is_in_class_db: bool,
}

pub fn update() -> Result<()> {
    if !CAN_READ_SYMBOLS {
        println!("Left {LIST} as it is: it can be written only on Linux");
        return Ok(());
    }
    let (path, list) = (workspace::path(LIST), called()?.into_iter().map(|line| line + "\n").collect::<String>());
    // The library holds the list, so writing it costs a build.
    if files::read(&path)? == list { Ok(()) } else { files::write(&path, list) }
}

pub fn check(_engine: &Engine, _library: &Path) -> Result<Outcome> {
    if !CAN_READ_SYMBOLS {
        return Ok(Outcome::skipped("the library's symbols are read only on Linux"));
    }
    let listed = files::read(&workspace::path(LIST))?.lines().map(str::to_owned).collect();
    let stale: Vec<_> = called()?.symmetric_difference(&listed).cloned().collect();
    ensure!(stale.is_empty(), "{LIST} is out of date; run `cargo xtask reference`:\n{}", stale.join("\n"));
    Ok(Outcome::passed(1))
}

/// The lines of the list.
fn called() -> Result<BTreeSet<String>> {
    let symbols = process::output(Command::new("nm").arg("--demangle").arg(addon::build_library(Profile::Debug)?))?;
    let linked: HashSet<_> = symbols.lines().filter_map(binding_in).collect();
    let functions = engine_api()?;
    let mut lines = BTreeSet::new();
    for Function { owner, name, hash, .. } in &functions {
        if linked.contains(&(letters(owner), letters(name))) {
            lines.insert(format!("{owner}.{name} {hash}"));
        }
    }
    for file in files::list(&workspace::path(SOURCE))?.iter().filter(|file| file.ends_with(".rs")) {
        let source: String = files::read(&workspace::path(SOURCE).join(file))?.split_whitespace().collect();
        for call in CALLS_BY_NAME {
            // The rest are our own methods, or a script's.
            let bare = literals_after(call, &source).find(|&bare| functions.iter().any(|known| known.name == bare));
            ensure!(bare.is_none(), "{file}: write {call}by_name(\"Class.{}\"), ..)", bare.unwrap_or_default());
        }
        for method in literals_after("by_name(", &source) {
            let is_always_there = functions
                .iter()
                .any(|known| known.is_in_class_db && method.split_once('.') == Some((&known.owner, &known.name)));
            lines.insert(format!("{method} by name{}", if is_always_there { "" } else { ", where present" }));
        }
    }
    Ok(lines)
}

/// The owner and the name of the engine function that a symbol binds, as [`letters`].
fn binding_in(symbol: &str) -> Option<(String, String)> {
    let (_, path) = symbol.split_once(" godot_core::gen::")?;
    let parts: Vec<_> = path.split("::").collect();
    let (owner, name) = match parts[..] {
        ["utilities", name] => ("@GlobalScope", name),
        ["builtin_classes", "gstring", .., name] => ("String", name),
        ["builtin_classes", owner, .., name] | ["classes", owner, "re_export", _, name] => (owner, name),
        _ => return None,
    };
    // gdext's names for the form that takes every argument, and for one that it wraps.
    let name = name.strip_suffix("_full").unwrap_or(name);
    Some((letters(owner), letters(name.strip_prefix("raw_").unwrap_or(name))))
}

/// What is left of a name without the case and the underscores, which gdext changes.
fn letters(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn literals_after<'a>(call: &'a str, source: &'a str) -> impl Iterator<Item = &'a str> {
    source.split(call).skip(1).filter_map(|rest| rest.strip_prefix('"')?.split('"').next())
}

fn engine_api() -> Result<Vec<Function>> {
    let api: Value = serde_json::from_str(&gdextension_api::version_4_3::load_extension_api_json())?;
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let mut functions = Vec::new();
    let mut add = |owner: &str, list: &Value, is_in_class_db| {
        functions.extend(items(list).iter().filter_map(|function| {
            let (name, hash) = (function["name"].as_str()?.to_owned(), function["hash"].as_i64()?);
            Some(Function { owner: owner.to_owned(), name, hash, is_in_class_db })
        }));
    };
    add("@GlobalScope", &api["utility_functions"], false);
    for class in items(&api["builtin_classes"]).iter().chain(&items(&api["classes"])) {
        add(class["name"].as_str().unwrap_or_default(), &class["methods"], class["api_type"] == "core");
    }
    Ok(functions)
}
