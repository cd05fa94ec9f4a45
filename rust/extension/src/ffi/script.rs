//! Calls into scripts that say when they fail. gdext's either panic, or give null in silence.

use godot::prelude::*;
use godot::sys;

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
        let (callable, method) = (self.callable.var_sys().cast_mut(), self.call.string_sys());
        // SAFETY: the Variant and the name outlive the call, and `Callable.call` does not change its receiver.
        let answer = invoke(argument, |arguments, count, result, error| unsafe {
            sys::interface_fn!(variant_call)(callable, method, arguments, count, result, error);
        });
        Ok(answer.map_err(|fault| format!("{} is {}, which {fault}", self.name, self.callable))?.booleanize())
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
        let result = invoke(argument, |arguments, count, result, error| unsafe {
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

/// Makes a call with one argument or none. `call` must initialise the result, as the engine does even when it fails.
fn invoke(
    argument: Option<&Variant>,
    call: impl FnOnce(
        *const sys::GDExtensionConstVariantPtr,
        i64,
        sys::GDExtensionUninitializedVariantPtr,
        &mut sys::GDExtensionCallError,
    ),
) -> Result<Variant, &'static str> {
    let pointer = argument.map_or(std::ptr::null(), Variant::var_sys);
    let mut error = sys::default_call_error();
    // A nil Variant owns nothing, so the engine may write over it.
    let mut result = Variant::nil();
    call(&pointer, argument.is_some().into(), result.var_sys_mut().cast(), &mut error);

    match error.error {
        sys::GDEXTENSION_CALL_OK => Ok(result),
        sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS | sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS => {
            Err(if argument.is_some() { "must take one argument" } else { "must take no arguments" })
        }
        sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => Err("has an argument of the wrong type"),
        _ => Err("cannot be called"),
    }
}
