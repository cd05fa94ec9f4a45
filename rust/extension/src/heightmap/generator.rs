//! Ground from a script's Callable.

use glam::UVec2;
use godot::prelude::*;
use quadland_cdlod::HeightRange;
use quadland_terrain::source::Generator;
use quadland_terrain::{Lattice, Snapshot};

use super::CdlodHeightmap;
use super::recipe::{Made, Recipe, fault_log};
use crate::convert::ToEngine;
use crate::error::Checked;
use crate::ffi::SharedCallable;
use crate::locks::lock;

const NOT_SAVED: &str = "the map's generator was a Callable, which cannot be saved, so only its edits are left";

/// A Callable that is null, as a saved map has, gives holes.
pub fn generated(size: UVec2, callable: Callable, range: Vector2) -> Checked<Made> {
    let shared = (!callable.is_null()).then(|| SharedCallable::new(&callable));
    let contents = Snapshot::of_generator(Generator {
        size,
        range: HeightRange { min: range.x, max: range.y },
        function: Box::new(move |lattice| ask(shared.as_ref().ok_or(NOT_SAVED)?, lattice)),
        // The editor reloads scripts at any time, and crashes if another thread is running one.
        suits_workers: !godot::init::is_editor_hint(),
        faults: fault_log(String::new()),
    })?;
    crate::executor::stop_before_scripts();
    let guard = CdlodHeightmap::new_gd();
    *lock(&guard.bind().recipe) = Recipe::SaveGuard { callable, reads: 0 };
    Ok(Made { contents, recipe: Recipe::Generator { range, guard } })
}

fn ask(generator: &SharedCallable, Lattice { first, step, count }: Lattice) -> Result<Vec<f32>, String> {
    let [first, count] = [first, count].map(|vector| vector.as_ivec2().engine().to_variant());
    let answer =
        generator.call([&first, &step.to_variant(), &count]).map_err(|fault| format!("the generator {fault}"))?;
    // gdext would make an empty array of anything else.
    if answer.get_type() == VariantType::PACKED_FLOAT32_ARRAY {
        return Ok(answer.to::<PackedFloat32Array>().to_vec());
    }
    let shown: String = answer.to_string().chars().take(40).collect();
    Err(format!("the generator gave {shown}; it must give a PackedFloat32Array"))
}
