//! One kind of ground, as scripts see it.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::Texture2D;
use godot::prelude::*;
use quadland_terrain::layers::Rule;

use crate::callback;
use crate::error::{Checked, attempt, check_within, require};
use crate::locks::lock;

static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);

/// Declares the class and its settings from one list of properties, each with its default, its check and its accessors.
///
/// gdext wants a setter to take `&mut self`, which loses the calls that other threads make meanwhile. So it checks the type
/// of a stand-in, whose entry in its table of names has the engine call the real one.
macro_rules! layer_class {
    (
        $(#[$($about:tt)*])*
        struct CdlodLayer;
        $(
            $(#[$($attribute:tt)*])*
            $name:ident: $type:ty = $default:expr, $check:expr, [$get:ident, $set:ident, $stand_in:ident];
        )*
    ) => {
        $(#[$($about)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = Resource)]
        pub struct CdlodLayer {
            $(
                $(#[$($attribute)*])*
                #[var(get = $get, set = $stand_in)]
                $name: PhantomVar<$type>,
            )*
            settings: Mutex<LayerSettings>,
        }

        /// A layer's properties at one moment.
        #[derive(Clone)]
        pub struct LayerSettings {
            /// Settings of the same revision are the same, whichever layers they are of.
            pub revision: u64,
            $(pub $name: $type,)*
        }

        impl Default for LayerSettings {
            fn default() -> Self {
                Self { revision: 0, $($name: $default,)* }
            }
        }

        #[godot_api]
        impl CdlodLayer {
            $(
                #[doc = concat!("Returns [member ", stringify!($name), "].")]
                #[func]
                fn $get(&self) -> $type {
                    Clone::clone(&lock(&self.settings).$name)
                }

                #[doc = concat!("Sets [member ", stringify!($name), "].")]
                #[func(gd_self)]
                fn $set(this: Gd<Self>, value: $type) {
                    let check = || $check(stringify!($name), &value);
                    if attempt(concat!("CdlodLayer.", stringify!($set)), check).is_some() {
                        let _replaced = this.bind().revise(|settings| std::mem::replace(&mut settings.$name, value));
                        callback::announce("CdlodLayer", || this.clone().upcast::<Resource>().emit_changed());
                    }
                }
            )*
        }

        impl CdlodLayer {
            $(fn $stand_in(&mut self, _: $type) {})*
        }

        crate::ffi::accessor_names!(CdlodLayer, $($stand_in => $set),*);
    };
}

layer_class! {
    /// One kind of ground, such as grass or gravel, for [member CdlodTerrain.ground_layers].
    ///
    /// Every texture is optional, and may have any size and import setting: the terrain packs them. A layer lies where it
    /// is painted, and, if it is [member automatic], wherever the ground is within its ranges.
    struct CdlodLayer;

    /// The colour of the ground. Without one, [member color] is mottled with a fine grain.
    #[export]
    albedo_texture: Option<Gd<Texture2D>> = None, any, [get_albedo_texture, set_albedo_texture, albedo_setter];
    /// Its bumps, with green pointing up, as everywhere in the engine. Downloads call that the OpenGL kind.
    #[export]
    normal_texture: Option<Gd<Texture2D>> = None, any, [get_normal_texture, set_normal_texture, normal_setter];
    /// Its red channel multiplies [member roughness].
    #[export]
    roughness_texture: Option<Gd<Texture2D>> = None, any, [get_roughness_texture, set_roughness_texture, rough_setter];
    /// Its red channel says what stands out where two layers meet, as stones do from sand. It moves no vertex. Without
    /// one, the brighter parts of the [member albedo_texture] stand out.
    #[export]
    height_texture: Option<Gd<Texture2D>> = None, any, [get_height_texture, set_height_texture, height_setter];
    /// Its red channel is how much ambient light reaches the ground.
    #[export]
    ao_texture: Option<Gd<Texture2D>> = None, any, [get_ao_texture, set_ao_texture, ao_setter];

    /// Multiplies the [member albedo_texture].
    #[export_group(name = "Look")]
    #[export(color_no_alpha)]
    color: Color = Color::WHITE, finite, [get_color, set_color, color_setter];
    /// From 0, which mirrors, to 1, which is matt.
    #[export(range = (0.0, 1.0, 0.01))]
    roughness: f64 = 1.0, within(0.0..=1.0), [get_roughness, set_roughness, roughness_setter];
    /// Multiplies the depth of the bumps, by -16 to 16.
    #[export(range = (-16.0, 16.0, 0.01))]
    normal_strength: f64 = 1.0, within(-16.0..=16.0), [get_normal_strength, set_normal_strength, strength_setter];
    /// The metres that one repeat of the textures covers.
    #[export(range = (0.01, 64.0, 0.01, or_greater, exp, suffix = "m"))]
    size: f64 = 4.0, within(0.001..=1e6), [get_size, set_size, size_setter];
    /// How often the textures are shifted to hide their repeats, from 0 to 1. Use 0 for paving or planks.
    #[export(range = (0.0, 1.0, 0.01))]
    detiling: f64 = 1.0, within(0.0..=1.0), [get_detiling, set_detiling, detiling_setter];
    /// At 1 it meets another layer along their height textures, with a hard edge. At 0 they fade into each other. The two
    /// layers' values are averaged.
    #[export(range = (0.0, 1.0, 0.01))]
    blend_sharpness: f64 = 0.8, within(0.0..=1.0), [get_blend_sharpness, set_blend_sharpness, sharpness_setter];

    /// Whether it lies unpainted within [member slope_range] and [member height_range]. A later layer covers an earlier
    /// one, and the first lies wherever no other does.
    #[export_group(name = "Place")]
    #[export]
    automatic: bool = false, any, [get_automatic, set_automatic, automatic_setter];
    /// The least and the greatest slope on which it lies, in degrees.
    #[export]
    slope_range: Vector2 = Vector2::new(0.0, 90.0), ordered, [get_slope_range, set_slope_range, slopes_setter];
    /// The least and the greatest height at which it lies, in the terrain's local metres.
    #[export]
    height_range: Vector2 = Vector2::new(-1e9, 1e9), ordered, [get_height_range, set_height_range, heights_setter];
    /// Multiplies how far its borders wander and blend, by 0 to 16. At 1 they wander by up to 6°, and on steep ground by 4%
    /// of the map's relief. At 0 they follow the ranges exactly, as a waterline should.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    border_width: f64 = 1.0, within(0.0..=16.0), [get_border_width, set_border_width, border_setter];
}

impl CdlodLayer {
    pub fn settings(&self) -> LayerSettings {
        lock(&self.settings).clone()
    }

    fn revise<T>(&self, change: impl FnOnce(&mut LayerSettings) -> T) -> T {
        let mut settings = lock(&self.settings);
        settings.revision = NEXT_REVISION.fetch_add(1, Ordering::Relaxed);
        change(&mut settings)
    }
}

impl LayerSettings {
    /// `None` for a layer that is only painted.
    pub fn rule(&self) -> Option<Rule> {
        self.automatic.then(|| Rule {
            slopes: self.slope_range.to_array(),
            heights: self.height_range.to_array(),
            border_width: self.border_width as f32,
        })
    }
}

fn any<T>(_: &str, _: &T) -> Checked<()> {
    Ok(())
}

fn finite(name: &str, color: &Color) -> Checked<()> {
    require!([color.r, color.g, color.b].iter().all(|part| part.is_finite()), "{name} is {color}; it must be finite");
    Ok(())
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str, &f64) -> Checked<()> {
    move |name, &value| check_within(name, value, range.clone())
}

fn ordered(name: &str, range: &Vector2) -> Checked<()> {
    require!(range.x <= range.y, "{name} is {range}; it must be two numbers, the lesser first");
    Ok(())
}
