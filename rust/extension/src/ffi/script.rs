//! Calls into scripts that say when they fail. gdext's either panic, or give null in silence.

use godot::prelude::*;
use godot::sys;

use crate::callback;
use crate::error::{Checked, require};

/// A Callable that answers yes or no.
pub struct Condition {
    name: &'static str,
    callable: Variant,
    call: StringName,
}

impl Condition {
    /// `name` is that of the argument that it came in.
    pub fn new(name: &'static str, callable: &Callable) -> Checked<Self> {
        require!(callable.is_valid(), "{name} is {callable}; it must be a valid Callable");
        Ok(Self { name, callable: callable.to_variant(), call: "call".into() })
    }

    /// Calls it, and takes the result by truthiness.
    pub fn ask(&self, argument: Option<&Variant>) -> Checked<bool> {
        let answer = match argument {
            Some(argument) => call_callable(&self.callable, &self.call, [argument]),
            None => call_callable(&self.callable, &self.call, []),
        };
        Ok(answer.map_err(|fault| format!("{} is {}, which {fault}", self.name, self.callable))?.booleanize())
    }
}

/// A Callable that any thread may call. Unlike a bare one, it keeps a reference-counted object of its own alive.
pub struct SharedCallable {
    callable: Variant,
    call: StringName,
    _object: Variant,
}

// SAFETY: none of the three is ever changed, the engine counts their references atomically, and it lets any thread call a
// Callable. What the script then touches is the script's concern, as with a `Thread`.
unsafe impl Send for SharedCallable {}
// SAFETY: as above.
unsafe impl Sync for SharedCallable {}

impl SharedCallable {
    pub fn new(callable: &Callable) -> Self {
        Self { callable: callable.to_variant(), call: "call".into(), _object: callable.object().to_variant() }
    }

    /// The result, or what is wrong with the Callable.
    pub fn call<const COUNT: usize>(&self, arguments: [&Variant; COUNT]) -> Result<Variant, String> {
        if self.callable.booleanize() && self.callable.to::<Callable>().is_valid() {
            call_callable(&self.callable, &self.call, arguments)
        } else {
            Err("has lost its object or its script".into())
        }
    }
}

/// A method that a script may define.
pub struct Virtual(StringName);

impl Virtual {
    pub fn new(name: &str) -> Self {
        Self(name.into())
    }

    /// Runs no script.
    pub fn is_defined_on<C: GodotClass<Base = RefCounted>>(&self, object: &Gd<C>) -> bool {
        // SAFETY: a `Gd` keeps a reference-counted object alive.
        unsafe { sys::interface_fn!(object_has_script_method)(object.obj_sys().cast_const(), self.0.string_sys()) != 0 }
    }

    /// Calls it. Where it is not defined, the result is null.
    pub fn call<C: GodotClass<Base = RefCounted>>(
        &self,
        object: &Gd<C>,
        argument: Option<&Variant>,
    ) -> Checked<Variant> {
        if !self.is_defined_on(object) {
            return Ok(Variant::nil());
        }
        let (object, method) = (object.obj_sys(), self.0.string_sys());
        // SAFETY: the object and the name outlive the call.
        let result = invoke(argument.map(Variant::var_sys).as_slice(), |arguments, count, result, error| unsafe {
            sys::interface_fn!(object_call_script_method)(object, method, arguments, count, result, error);
        });
        Ok(result.map_err(|fault| format!("{}() {fault}", self.0))?)
    }

    /// Calls it for a result that is either null or `wanted`, which describes `T`.
    pub fn get<T: FromGodot>(
        &self,
        object: &Gd<impl GodotClass<Base = RefCounted>>,
        wanted: impl std::fmt::Display,
    ) -> Checked<Option<T>> {
        let result = self.call(object, None)?;
        if result.is_nil() {
            return Ok(None);
        }
        Ok(Some(result.try_to().map_err(|_| format!("{}() gave {result}; it must give a {wanted}", self.0))?))
    }
}

fn call_callable<const COUNT: usize>(
    callable: &Variant,
    call: &StringName,
    arguments: [&Variant; COUNT],
) -> Result<Variant, String> {
    let (callable, method) = (callable.var_sys().cast_mut(), call.string_sys());
    // SAFETY: the Variants and the name outlive the call, and `Callable.call` does not change its receiver.
    invoke(&arguments.map(Variant::var_sys), |arguments, count, result, error| unsafe {
        sys::interface_fn!(variant_call)(callable, method, arguments, count, result, error);
    })
}

/// Makes a call. `call` must initialise the result, as the engine does even when it fails.
fn invoke(
    arguments: &[sys::GDExtensionConstVariantPtr],
    call: impl FnOnce(
        *const sys::GDExtensionConstVariantPtr,
        i64,
        sys::GDExtensionUninitializedVariantPtr,
        &mut sys::GDExtensionCallError,
    ),
) -> Result<Variant, String> {
    let mut error = sys::default_call_error();
    // A nil Variant owns nothing, so the engine may write over it.
    let mut result = Variant::nil();
    callback::nest(|| call(arguments.as_ptr(), arguments.len() as i64, result.var_sys_mut().cast(), &mut error))?;

    match error.error {
        sys::GDEXTENSION_CALL_OK => Ok(result),
        sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS | sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS => {
            Err(match arguments.len() {
                0 => "must take no arguments".into(),
                1 => "must take one argument".into(),
                count => format!("must take {count} arguments"),
            })
        }
        sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => Err("has an argument of the wrong type".into()),
        _ => Err("cannot be called".into()),
    }
}
