//! Hands the objects' transforms to the renderer.

use glam::{Affine2, Affine3A};
use godot::classes::MultiMesh;
use godot::classes::multi_mesh::TransformFormat;
use godot::obj::EngineEnum;
use godot::prelude::*;

use super::class::{SpatialIndex2D, SpatialIndex3D};
use crate::error::{Checked, require};
use crate::ffi::by_name;

/// The floats of an instance's colour, and of its custom data.
const COLOR_LEN: usize = 4;

/// A transform as a MultiMesh's buffer holds it.
trait Rows: Copy {
    const FORMAT: TransformFormat;
    const LEN: usize;

    fn write_to(self, floats: &mut [f32]);
}

impl Rows for Affine2 {
    const FORMAT: TransformFormat = TransformFormat::TRANSFORM_2D;
    const LEN: usize = 8;

    fn write_to(self, floats: &mut [f32]) {
        let [x, y, origin] = self.to_cols_array_2d();
        floats.copy_from_slice([0, 1].map(|row| [x[row], y[row], 0.0, origin[row]]).as_flattened());
    }
}

impl Rows for Affine3A {
    const FORMAT: TransformFormat = TransformFormat::TRANSFORM_3D;
    const LEN: usize = 12;

    fn write_to(self, floats: &mut [f32]) {
        let columns = self.to_cols_array_2d();
        floats.copy_from_slice([0, 1, 2].map(|row| columns.map(|column| column[row])).as_flattened());
    }
}

fn write<T: Rows>(multimesh: Option<Gd<MultiMesh>>, transforms: &[T]) -> Checked<()> {
    let mut multimesh = multimesh.ok_or("multimesh is null; it must be a MultiMesh")?;
    let format = multimesh.call(by_name("MultiMesh.get_transform_format"), &[]);
    let is_right = format.try_to::<i32>().is_ok_and(|format| format == T::FORMAT.ord());
    require!(is_right, "the multimesh's transform_format is {format}; it must be {}", T::FORMAT.as_str());
    let Ok(count) = i32::try_from(transforms.len()) else {
        return Err("there are more ids than a MultiMesh can hold".into());
    };

    let has_colors = multimesh.is_using_colors();
    let stride = T::LEN + COLOR_LEN * (usize::from(has_colors) + usize::from(multimesh.is_using_custom_data()));
    // Reading the buffer may wait for the GPU, so that is done only if it holds something to keep.
    let mut buffer = if stride > T::LEN { multimesh.get_buffer() } else { PackedFloat32Array::new() };
    let (kept, instances) = (buffer.len() / stride, multimesh.get_instance_count().max(count));
    buffer.resize(instances as usize * stride);
    for (number, floats) in buffer.as_mut_slice().chunks_exact_mut(stride).enumerate() {
        if number >= kept {
            floats.fill(0.0);
            floats[T::LEN..][..COLOR_LEN * usize::from(has_colors)].fill(1.0);
        }
        if let Some(transform) = transforms.get(number) {
            transform.write_to(&mut floats[..T::LEN]);
        }
    }
    if instances > multimesh.get_instance_count() {
        multimesh.set_instance_count(instances);
    }
    if instances > 0 {
        multimesh.set_buffer(&buffer);
    }
    multimesh.set_visible_instance_count(count);
    Ok(())
}

macro_rules! multimesh {
    ($Index:ident) => {
        #[godot_api(secondary)]
        impl $Index {
            /// Sets the transform of each instance of a MultiMesh to `get_transform` of the id at the same position, and
            /// shows just that many. It adds instances if there are too few, and keeps colours and custom data.
            ///
            /// The MultiMesh's `transform_format` must be of the index's dimension.
            #[func(gd_self)]
            fn write_multimesh(this: Gd<Self>, multimesh: Option<Gd<MultiMesh>>, ids: PackedInt64Array) {
                Self::attempt("write_multimesh", || {
                    let transforms: Result<Vec<_>, _> = {
                        let index = &Self::shared(&this).read().index;
                        ids.as_slice().iter().map(|&id| index.transform(id.into())).collect()
                    };
                    write(multimesh, &transforms?)
                });
            }
        }
    };
}

multimesh!(SpatialIndex2D);
multimesh!(SpatialIndex3D);
