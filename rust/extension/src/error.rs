//! Bad input, reported the same way everywhere: one engine error that names the method, the value and the rule.

use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;

use godot::global::godot_error;

/// Why a call was refused: the value, and the rule that it broke.
#[derive(Debug)]
pub struct Refusal(String);

/// What a call gives when its input may be bad.
pub type Checked<T> = Result<T, Refusal>;

impl<Cause: Display> From<Cause> for Refusal {
    #[cold]
    fn from(cause: Cause) -> Self {
        Self(cause.to_string())
    }
}

impl Refusal {
    /// The refusal with `context`, such as a file's name, in front of its cause.
    pub fn after(self, context: impl Display) -> Self {
        Self(format!("{context}: {}", self.0))
    }

    /// The cause, for a dialog to show.
    pub fn into_text(self) -> String {
        self.0
    }

    /// Prints `Class.method: cause` as an engine error.
    #[cold]
    pub fn report(&self, method: impl Display) {
        godot_error!("{method}: {}", self.0);
    }
}

/// Runs the body of a script-facing `method`. A refusal is reported, and becomes `None`.
#[inline]
pub fn attempt<T>(method: impl Display, body: impl FnOnce() -> Checked<T>) -> Option<T> {
    body().map_err(|refusal| refusal.report(method)).ok()
}

/// Returns a [`Refusal`] with the formatted cause unless the condition holds.
macro_rules! require {
    ($condition:expr, $($cause:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Refusal::from(format_args!($($cause)+)));
        }
    };
}
pub(crate) use require;

/// Refuses a number that lies outside a range.
pub fn check_within<T: PartialOrd + Debug>(name: impl Display, value: T, allowed: RangeInclusive<T>) -> Checked<()> {
    require!(
        allowed.contains(&value),
        "{name} is {value:?}; it must be from {:?} to {:?}",
        allowed.start(),
        allowed.end()
    );
    Ok(())
}
