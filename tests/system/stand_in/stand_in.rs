//! An extension that starts our library in its place, and changes some of the answers that the engine gives it.
//!
//! It is put where the library belongs, with its settings in `stand_in.json`: see `rust/xtask/src/stand_in.rs`.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "it only passes the engine's C calls along")]

use std::collections::HashSet;
use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::transmute_copy;
use std::sync::{LazyLock, OnceLock};

use libloading::Library;
use serde_json::Value;

type Pointer = *const c_void;
type GetProcAddress = unsafe extern "C" fn(*const c_char) -> Pointer;

/// Points to a `StringName`.
type Name = Pointer;

/// The functions whose hashes Redot 26.2 changed, with its hash and Godot's.
const CHANGED_BY_REDOT: [(&str, i64, i64); 3] =
    [("lerp", 2906817738, 3389874542), ("max", 1766688240, 3896050336), ("min", 1766688240, 3896050336)];

/// The version of Godot that Redot 26 says it is.
const REDOT_AS_GODOT: [u32; 3] = [4, 5, 2];

/// Redot 26.3 has a type of Variant after Godot's last. Here a `Projection` plays it.
const TYPE_PROJECTION: u32 = 19;
const TYPE_OF_REDOT: u32 = 39;

static ENGINE: OnceLock<GetProcAddress> = OnceLock::new();

static SETTINGS: LazyLock<Value> = LazyLock::new(|| {
    // The engine runs in the project's folder.
    serde_json::from_slice(&std::fs::read("stand_in.json").expect("settings")).expect("settings in JSON")
});

/// The engine's own function of this name and type.
macro_rules! engine {
    ($name:literal as fn($($Argument:ty),*) $(-> $Result:ty)?) => {{
        static FUNCTION: LazyLock<unsafe extern "C" fn($($Argument),*) $(-> $Result)?> =
            LazyLock::new(|| unsafe { transmute_copy(&ENGINE.wait()($name.as_ptr())) });
        *FUNCTION
    }};
}

#[unsafe(no_mangle)]
unsafe extern "C" fn quadland_init(engine: GetProcAddress, library: Pointer, initialization: Pointer) -> u8 {
    ENGINE.get_or_init(|| engine);
    let setting = |name: &str| SETTINGS[name].as_str().expect("a setting");
    unsafe {
        let real = Box::leak(Box::new(Library::new(setting("library")).expect("the real library")));
        let entry = real.get::<unsafe extern "C" fn(GetProcAddress, Pointer, Pointer) -> u8>(setting("entry"));
        entry.expect("its entry point")(get_proc_address, library, initialization)
    }
}

unsafe extern "C" fn get_proc_address(name: *const c_char) -> Pointer {
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"get_godot_version" if is_redot() => get_version as Pointer,
        b"variant_get_type" if is_redot() => get_variant_type as Pointer,
        b"variant_get_ptr_utility_function" => find_utility as Pointer,
        b"variant_get_ptr_builtin_method" => find_builtin_method as Pointer,
        b"classdb_get_method_bind" => find_class_method as Pointer,
        _ => unsafe { ENGINE.wait()(name) },
    }
}

fn is_redot() -> bool {
    SETTINGS["is_redot"] == true
}

unsafe extern "C" fn get_version(version: *mut [u32; 3]) {
    unsafe {
        engine!(c"get_godot_version" as fn(*mut [u32; 3]))(version);
        *version = REDOT_AS_GODOT.min(*version);
    }
}

unsafe extern "C" fn get_variant_type(variant: Pointer) -> u32 {
    match unsafe { engine!(c"variant_get_type" as fn(Pointer) -> u32)(variant) } {
        TYPE_PROJECTION => TYPE_OF_REDOT,
        other => other,
    }
}

unsafe extern "C" fn find_utility(name: Name, mut hash: i64) -> Pointer {
    let text = unsafe { text_of(name) };
    if let Some(&(_, redots, godots)) = CHANGED_BY_REDOT.iter().find(|changed| is_redot() && changed.0 == text) {
        hash = if hash == redots { godots } else { redots };
    }
    let find = engine!(c"variant_get_ptr_utility_function" as fn(Name, i64) -> Pointer);
    answer("@GlobalScope", &text, || unsafe { find(name, hash) })
}

unsafe extern "C" fn find_builtin_method(of: u32, name: Name, hash: i64) -> Pointer {
    let find = engine!(c"variant_get_ptr_builtin_method" as fn(u32, Name, i64) -> Pointer);
    unsafe {
        let owner = read_string(|string| engine!(c"variant_get_type_name" as fn(u32, *mut usize))(of, string));
        answer(&owner, &text_of(name), || find(of, name, hash))
    }
}

unsafe extern "C" fn find_class_method(class: Name, name: Name, hash: i64) -> Pointer {
    let find = engine!(c"classdb_get_method_bind" as fn(Name, Name, i64) -> Pointer);
    unsafe { answer(&text_of(class), &text_of(name), || find(class, name, hash)) }
}

/// What `find` gives, unless the settings take the function away. Then it logs an error, as an engine does.
fn answer(owner: &str, name: &str, find: impl FnOnce() -> Pointer) -> Pointer {
    static ONLY: LazyLock<Option<HashSet<&str>>> =
        LazyLock::new(|| Some(SETTINGS["only"].as_array()?.iter().filter_map(Value::as_str).collect()));

    let name = format!("{owner}.{name}");
    if ONLY.as_ref().is_none_or(|only| only.contains(&*name)) && SETTINGS["without"] != name {
        return find();
    }
    let error = CString::new(format!("the stand-in has no {name}")).expect("a name with no zero byte");
    let print = engine!(c"print_error" as fn(*const c_char, *const c_char, *const c_char, i32, u8));
    unsafe { print(error.as_ptr(), c"answer".as_ptr(), c"stand_in.rs".as_ptr(), 0, 0) };
    std::ptr::null()
}

const TYPE_STRING: u32 = 4;

unsafe fn text_of(name: Name) -> String {
    const FROM_NAME: i32 = 2;
    type Constructor = unsafe extern "C" fn(*mut usize, *const Name);
    let constructor = engine!(c"variant_get_ptr_constructor" as fn(u32, i32) -> Constructor);
    unsafe { read_string(|string| constructor(TYPE_STRING, FROM_NAME)(string, &name)) }
}

/// Reads and frees the engine's `String`, which is one pointer, that `make` writes.
unsafe fn read_string(make: impl FnOnce(*mut usize)) -> String {
    let (mut string, mut bytes) = (0, [0; 256]);
    make(&mut string);
    let to_utf8 = engine!(c"string_to_utf8_chars" as fn(*const usize, *mut u8, i64) -> i64);
    let destructor = engine!(c"variant_get_ptr_destructor" as fn(u32) -> unsafe extern "C" fn(*mut usize));
    unsafe {
        let len = to_utf8(&string, bytes.as_mut_ptr(), bytes.len() as i64);
        destructor(TYPE_STRING)(&mut string);
        String::from_utf8_lossy(&bytes[..len as usize]).into_owned()
    }
}
