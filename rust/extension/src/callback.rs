//! Stops a script that calls itself without end by way of us. Our frames would fill the stack before the engine noticed.

use std::cell::Cell;

use crate::error::attempt;

/// How many callbacks may run inside each other on one thread.
const MOST_NESTED: u32 = 128;

thread_local! {
    static NESTED: Cell<u32> = const { Cell::new(0) };
    /// Set until the outermost callback ends, or one that calls itself twice would go on for 2¹²⁸ calls.
    static HAS_OVERFLOWED: Cell<bool> = const { Cell::new(false) };
}

/// Makes a call that may run a script, or says what is wrong with that script.
pub fn nest<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    let nested = NESTED.get();
    HAS_OVERFLOWED.set(nested == MOST_NESTED || nested > 0 && HAS_OVERFLOWED.get());
    if HAS_OVERFLOWED.get() {
        return Err(format!("leads back to itself; callbacks nest at most {MOST_NESTED} deep"));
    }
    NESTED.set(nested + 1);
    let result = call();
    NESTED.set(nested);
    Ok(result)
}

/// Emits the signals of a resource of this class. Its listeners may change it again.
pub fn announce(class: &str, emit: impl FnOnce()) {
    attempt(class, || Ok(nest(emit).map_err(|fault| format!("a listener to its changes {fault}"))?));
}
