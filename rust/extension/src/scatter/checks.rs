//! Numbers that must lie in a range.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use godot::prelude::*;

use crate::error::{attempt, check_within};

pub fn set_number<T: Copy + PartialOrd + Debug>(property: &mut T, name: &str, value: T, allowed: RangeInclusive<T>) {
    attempt(format_args!("CdlodScatter.set_{name}"), || check_within(name, value, allowed).map(|()| *property = value));
}

/// The ends may be in either order, as they often are for a moment in the inspector.
pub fn set_range(property: &mut Vector2, name: &str, range: Vector2, allowed: RangeInclusive<f32>) {
    attempt(format_args!("CdlodScatter.set_{name}"), || {
        check_within(format_args!("{name}.x"), range.x, allowed.clone())?;
        check_within(format_args!("{name}.y"), range.y, allowed)?;
        *property = range;
        Ok(())
    });
}
