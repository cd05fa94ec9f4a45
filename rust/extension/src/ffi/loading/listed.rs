//! The engine functions that we call. `cargo xtask reference` writes the list, and a test keeps it current.

use std::collections::HashSet;
use std::sync::LazyLock;

use godot::classes::ClassDb;
use godot::prelude::*;

use super::engine::Engine;

/// Each line of the list: a function's name, and then its hash or how it is called.
fn lines() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("engine_functions.txt").lines().filter_map(|line| line.split_once(' '))
}

/// Whether we call the function through gdext's bindings.
pub fn is_called(name: &str) -> bool {
    static CALLED: LazyLock<HashSet<&str>> =
        LazyLock::new(|| lines().filter(|(_, hash)| hash.parse::<i64>().is_ok()).map(|(name, _)| name).collect());
    CALLED.contains(name)
}

/// Takes a literal such as `"Image.get_format"`, and gives the method's name for `Object::call` and its like.
///
/// That puts the method on the list, which the bindings cannot do for a call by name.
pub fn by_name(class_and_method: &'static str) -> &'static str {
    class_and_method.rsplit('.').next().unwrap_or_default()
}

/// Names each method that we call by name, that every engine should have, and that this one lacks.
pub fn check_methods_called_by_name() {
    for (name, _) in lines().filter(|&(_, how)| how == "by name") {
        if name.split_once('.').is_some_and(|(class, method)| !ClassDb::singleton().class_has_method(class, method)) {
            report_missing(name);
        }
    }
}

pub fn report_missing(name: &str) {
    Engine::get().report(format!("Quadland: this engine lacks {name}, or has changed it; what needs it will not work"));
}
