//! The little of the engine's C interface that we need before gdext has started.

use std::ffi::{CStr, CString, c_char};
use std::mem::transmute;
use std::ptr::{from_mut, from_ref, null_mut};
use std::sync::OnceLock;

use godot::sys;

type GetProcAddress = unsafe extern "C" fn(*const c_char) -> sys::GDExtensionInterfaceFunctionPtr;
type Destructor = unsafe extern "C" fn(sys::GDExtensionTypePtr);

/// The memory of a `String` or a `StringName`, each of which is one pointer.
type Text = usize;

/// The number of the constructor `String(from: StringName)`.
const STRING_FROM_NAME: i32 = 2;

static ENGINE: OnceLock<Engine> = OnceLock::new();

pub struct Engine {
    pub get_proc_address: GetProcAddress,
    pub find_class_method: sys::GDExtensionInterfaceClassdbGetMethodBind,
    pub find_builtin_method: sys::GDExtensionInterfaceVariantGetPtrBuiltinMethod,
    pub find_utility: sys::GDExtensionInterfaceVariantGetPtrUtilityFunction,
    pub call_typed: sys::GDExtensionInterfaceObjectMethodBindPtrcall,
    pub call_untyped: sys::GDExtensionInterfaceObjectMethodBindCall,
    print_error: sys::GDExtensionInterfacePrintError,
    new_name: sys::GDExtensionInterfaceStringNameNewWithUtf8CharsAndLen,
    drop_name: Destructor,
    string_from_name: unsafe extern "C" fn(sys::GDExtensionUninitializedTypePtr, *const sys::GDExtensionConstTypePtr),
    string_to_utf8: sys::GDExtensionInterfaceStringToUtf8Chars,
    drop_string: Destructor,
}

impl Engine {
    /// # Safety
    /// The argument must be the engine's own.
    #[allow(clippy::missing_transmute_annotations, reason = "each field states its type")]
    pub unsafe fn connect(get_proc_address: GetProcAddress) -> Option<&'static Self> {
        // SAFETY: each function is cast to the type that the interface gives for its name.
        let engine = unsafe {
            let find = |name: &CStr| get_proc_address(name.as_ptr());
            let constructor: sys::GDExtensionInterfaceVariantGetPtrConstructor =
                transmute(find(c"variant_get_ptr_constructor")?);
            let destructor: sys::GDExtensionInterfaceVariantGetPtrDestructor =
                transmute(find(c"variant_get_ptr_destructor")?);
            Self {
                get_proc_address,
                find_class_method: transmute(find(c"classdb_get_method_bind")?),
                find_builtin_method: transmute(find(c"variant_get_ptr_builtin_method")?),
                find_utility: transmute(find(c"variant_get_ptr_utility_function")?),
                call_typed: transmute(find(c"object_method_bind_ptrcall")?),
                call_untyped: transmute(find(c"object_method_bind_call")?),
                print_error: transmute(find(c"print_error")?),
                new_name: transmute(find(c"string_name_new_with_utf8_chars_and_len")?),
                drop_name: destructor(sys::GDEXTENSION_VARIANT_TYPE_STRING_NAME)?,
                string_from_name: constructor(sys::GDEXTENSION_VARIANT_TYPE_STRING, STRING_FROM_NAME)?,
                string_to_utf8: transmute(find(c"string_to_utf8_chars")?),
                drop_string: destructor(sys::GDEXTENSION_VARIANT_TYPE_STRING)?,
            }
        };
        Some(ENGINE.get_or_init(|| engine))
    }

    #[inline]
    pub fn get() -> &'static Self {
        ENGINE.get().expect("the entry point connects before anything else runs")
    }

    /// # Safety
    /// `name` must point to a `StringName`.
    pub unsafe fn read_name(&self, name: sys::GDExtensionConstStringNamePtr) -> String {
        let mut string: Text = 0;
        let string = from_mut(&mut string);
        // SAFETY: the string is made, read into a buffer of the length that the engine asks for, and dropped once.
        unsafe {
            (self.string_from_name)(string.cast(), &name.cast());
            let len = (self.string_to_utf8)(string.cast(), null_mut(), 0);
            let mut bytes = vec![0_u8; len as usize];
            (self.string_to_utf8)(string.cast(), bytes.as_mut_ptr().cast(), len);
            (self.drop_string)(string.cast());
            String::from_utf8(bytes).unwrap_or_default()
        }
    }

    /// Lends `text` as a `StringName`.
    pub fn with_name<T>(&self, text: &str, borrower: impl FnOnce(sys::GDExtensionConstStringNamePtr) -> T) -> T {
        let mut name: Text = 0;
        // SAFETY: the engine copies the text.
        unsafe { (self.new_name)(from_mut(&mut name).cast(), text.as_ptr().cast(), text.len() as i64) };
        let result = borrower(from_ref(&name).cast());
        // SAFETY: the name was made above, and is not used again.
        unsafe { (self.drop_name)(from_mut(&mut name).cast()) };
        result
    }

    pub fn report(&self, error: String) {
        let error = CString::new(error).unwrap_or_default();
        // SAFETY: all three are C strings that outlive the call.
        unsafe { (self.print_error)(error.as_ptr(), c"quadland_init".as_ptr(), c"quadland".as_ptr(), 0, 1) };
    }
}
