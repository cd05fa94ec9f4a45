//! Uses every released item of the Rust crates, as a program that depends on them might. A change that would break such a
//! program does not compile. Add a release's new items when it is made, and never change or remove a line.
//!
//! A line starts with its generic parameters, in brackets. This one holds:
//!
//! ```
//! # use quadland_tree::*;
//! quadland_released::functions! { [const D: usize] Tree::is_leaf(this: &Tree<D>, cell: Cell<D>) -> bool; }
//! ```
//!
//! With another signature, it does not:
//!
//! ```compile_fail
//! # use quadland_tree::*;
//! quadland_released::functions! { [const D: usize] Tree::is_leaf(this: &Tree<D>, cell: &Cell<D>) -> bool; }
//! ```

#![allow(dead_code, irrefutable_let_patterns, clippy::all, reason = "it is only compiled, and its form is fixed")]

#[cfg(doctest)]
mod manual;

/// Each function can still be called with these arguments, for this result.
#[macro_export]
macro_rules! functions {
    ($($([$($generics:tt)+])? $($path:ident)::+($($argument:ident: $Type:ty),*) $(-> $Result:ty)?;)+) => {$(
        const _: () = {
            fn call<$($($generics)+)?>($($argument: $Type),*) $(-> $Result)? {
                $($path)::+($($argument),*)
            }
        };
    )+};
}

/// Each type still has these traits.
macro_rules! traits {
    ($([$($generics:tt)*] $Type:ty => [$($bounds:tt)+];)+) => {$(
        const _: () = {
            fn has<$($generics)*>(value: $Type) -> impl $($bounds)+ {
                value
            }
        };
    )+};
}

/// Each pattern still matches, and binds these types. One without `..` also forbids a new field.
macro_rules! fields {
    ($([$($generics:tt)*] $Type:ty => $pattern:pat => ($($field:ident: $Field:ty),*);)+) => {$(
        const _: () = {
            fn open<$($generics)*>(value: $Type) {
                if let $pattern = value {
                    $(let _: $Field = $field;)*
                }
            }
        };
    )+};
}

/// Each enum still has no other variant.
macro_rules! variants {
    ($($Type:ty => ($pattern:pat);)+) => {$(
        const _: () = {
            fn sort(value: $Type) {
                match value {
                    $pattern => {}
                }
            }
        };
    )+};
}

mod cdlod;
mod collide;
mod elevation;
mod tree;
