//! Where the engine starts and stops the library.

#![allow(missing_docs, reason = "gdext generates an entry point")]

use godot::prelude::*;
use godot::sys;

use super::loading;

/// The entry point that `quadland.gdextension` names.
#[unsafe(no_mangle)]
unsafe extern "C" fn quadland_init(
    get_proc_address: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: the arguments are the engine's.
    unsafe { quadland_init_without_proxies(loading::with_proxies(get_proc_address), library, initialization) }
}

struct Quadland;

// SAFETY: this is the library's only `ExtensionLibrary`, and the engine starts it through the `.gdextension` file.
#[gdextension(entry_symbol = quadland_init_without_proxies)]
unsafe impl ExtensionLibrary for Quadland {
    fn on_stage_init(stage: InitStage) {
        crate::start(stage);
    }

    fn on_stage_deinit(stage: InitStage) {
        crate::stop(stage);
    }
}
