//! Whether the engine draws.

use godot::classes::DisplayServer;
use godot::prelude::*;

pub fn is_headless() -> bool {
    DisplayServer::singleton().get_name() == "headless"
}
