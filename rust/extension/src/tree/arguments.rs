//! Checks on the arguments that scripts pass. Each takes the argument's name, for the error.

use godot::builtin::Rect2;
use quadland_tree::Region;

use super::space::Vector;
use crate::error::{Checked, require};

pub fn point<const D: usize>(name: &str, value: impl Vector<D>) -> Checked<[f32; D]> {
    require!(value.parts().iter().all(|part| part.is_finite()), "{name} is {value}; it must be finite");
    Ok(value.parts())
}

pub fn points<const D: usize, V: Vector<D>>(name: &str, values: &[V]) -> Checked<impl Iterator<Item = [f32; D]>> {
    if let Some(index) = values.iter().position(|value| !value.parts().iter().all(|part| part.is_finite())) {
        point(&format!("{name}[{index}]"), values[index])?;
    }
    Ok(values.iter().map(|value| value.parts()))
}

pub fn direction<const D: usize>(name: &str, value: impl Vector<D>) -> Checked<[f32; D]> {
    require!(value.parts() != [0.0; D], "{name} is {value}; it must not be zero");
    point(name, value)
}

/// A box, of which a negative size counts as its `abs()`.
pub fn region<const D: usize, V: Vector<D>>(name: &str, value: V::Box) -> Checked<Region<D>> {
    let [corner, opposite] = V::corners(value).map(V::parts);
    require!(corner.iter().chain(&opposite).all(|part| part.is_finite()), "{name} is {value}; it must be finite");
    Ok(Region::between(corner, opposite))
}

/// The area that a picture is stretched over.
pub fn area(area: Rect2) -> Checked<Region<2>> {
    require!(area.end().is_finite() && area.has_area(), "area is {area}; it must be finite, with a positive size");
    Ok(Region { min: area.position.to_array(), max: area.end().to_array() })
}

/// A cell's value.
pub fn value(value: i64) -> Checked<u16> {
    Ok(value.try_into().map_err(|_| format!("value is {value}; it must be from 0 to {}", u16::MAX))?)
}

/// A radius or a tolerance: anything from zero to infinity.
pub fn extent<T: Copy + Into<f64> + std::fmt::Display>(name: &str, value: T) -> Checked<T> {
    require!(value.into() >= 0.0, "{name} is {value}; it must be 0 or more");
    Ok(value)
}

pub fn count(name: &str, value: i64) -> Checked<usize> {
    require!(value >= 0, "{name} is {value}; it must be 0 or more");
    Ok(value.try_into().unwrap_or(usize::MAX))
}

/// A depth. All those beyond the deepest possible cell mean the same.
pub fn depth(name: &str, value: i64) -> Checked<u8> {
    Ok(count(name, value)?.try_into().unwrap_or(u8::MAX))
}

/// The step along each axis that a neighbour constant stands for.
pub fn neighbor<const D: usize>(value: i64, steps: &[[i8; D]]) -> Checked<[i8; D]> {
    let step = usize::try_from(value).ok().and_then(|index| steps.get(index));
    Ok(*step.ok_or_else(|| format!("neighbor is {value}; it must be a direction from 0 to {}", steps.len() - 1))?)
}
