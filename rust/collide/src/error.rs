//! Bad input, and the checks that find it.

use crate::id::MAX_OBJECTS;
use crate::{Id, Vector};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number or a vector breaks a rule.
    #[error("{name} is {value}; it must be {rule}")]
    #[non_exhaustive]
    Invalid {
        /// The argument, with its position if it is an item of a batch.
        name: String,
        /// What was given, as text.
        value: String,
        /// What is allowed.
        rule: &'static str,
    },
    /// No object has this id.
    #[error("id {0} is not in the index; it was removed or never added")]
    UnknownId(Id),
    /// The object is a box, and the call is for balls.
    #[error("id {0} is a box; it must be a ball")]
    NotABall(Id),
    /// The index would hold more objects than it can number.
    #[error("the index would hold {0} objects; it can hold {max}", max = MAX_OBJECTS)]
    Full(usize),
    /// Some bytes are not a snapshot that this index can restore.
    #[error("the bytes are not a snapshot of this kind of index: {0}")]
    BadSnapshot(&'static str),
    /// The answer would pass a limit.
    #[error("the answer has more than {limit} {items}; ask for less at a time")]
    #[non_exhaustive]
    TooLarge {
        /// The most that one call may find.
        limit: usize,
        /// What is counted.
        items: &'static str,
    },
}

impl Error {
    #[cold]
    pub(crate) fn invalid(name: impl ToString, value: impl ToString, rule: &'static str) -> Self {
        Self::Invalid { name: name.to_string(), value: value.to_string(), rule }
    }

    #[cold]
    pub(crate) fn invalid_vector<V: Vector>(name: impl ToString, value: V, rule: &'static str) -> Self {
        let components: Vec<_> = (0..V::AXES).map(|axis| format!("{:?}", value[axis])).collect();
        Self::invalid(name, format_args!("({})", components.join(", ")), rule)
    }
}

#[inline]
pub fn check_point<V: Vector>(name: impl ToString, point: V) -> Result<(), Error> {
    if point.all_finite() { Ok(()) } else { Err(Error::invalid_vector(name, point, "finite")) }
}

pub fn check_points<V: Vector>(name: &str, points: &[V]) -> Result<(), Error> {
    // A pass with no early exit is vectorised.
    if points.iter().fold(true, |finite, point| finite & point.all_finite()) {
        return Ok(());
    }
    points.iter().enumerate().try_for_each(|(i, &point)| check_point(format_args!("{name}[{i}]"), point))
}

#[inline]
pub fn check_radius(name: impl ToString, radius: f32) -> Result<(), Error> {
    let valid = radius >= 0.0 && radius.is_finite();
    if valid { Ok(()) } else { Err(Error::invalid(name, radius, "finite and not negative")) }
}

#[inline]
pub fn check_direction<V: Vector>(name: impl ToString, direction: V) -> Result<(), Error> {
    let valid = direction.all_finite() && direction != V::ORIGIN;
    if valid { Ok(()) } else { Err(Error::invalid_vector(name, direction, "finite and not zero")) }
}

/// Infinity is allowed.
#[inline]
pub fn check_not_negative(name: &str, value: f64) -> Result<(), Error> {
    if value >= 0.0 { Ok(()) } else { Err(Error::invalid(name, value, "zero or more")) }
}

pub fn check_object_count(count: usize) -> Result<(), Error> {
    if count <= MAX_OBJECTS { Ok(()) } else { Err(Error::Full(count)) }
}

/// A batch's `name` must have an item for each of `count` ids.
pub fn check_one_each(name: &str, len: usize, count: usize) -> Result<(), Error> {
    if len == count {
        return Ok(());
    }
    Err(Error::invalid(format_args!("the number of {name}"), format_args!("{len} for {count} ids"), "one for each id"))
}
