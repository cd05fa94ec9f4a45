//! The ways in which a script makes a map.

use glam::UVec2;
use godot::classes::Image;
use godot::prelude::*;
use quadland_cdlod::Heightfield;
use quadland_terrain::Snapshot;
use quadland_terrain::source::{Refinement, View};

use super::recipe::Made;
use super::{CdlodHeightmap, generator, loading, picture, sample_rect};
use crate::convert::ToGlam;
use crate::error::{Checked, attempt, require};

#[godot_api(secondary)]
impl CdlodHeightmap {
    /// Reads an elevation file, or gives an error and `null`. `path` is `res://`, `user://` or absolute.
    ///
    /// The formats are PNG, JPEG, WebP, BMP, TGA, PGM, TIFF and GeoTIFF, EXR, SRTM `.hgt`, DTED, ESRI ASCII, XYZ text,
    /// grids with an ESRI or ENVI `.hdr`, and RAW, each also in a zip or gzip; and `.vrt`. Files beside it, such as a `.prj`
    /// or a world file, count too. A warning says what was assumed where a file is ambiguous.
    ///
    /// An exported game holds a project's files only as they were imported, so there it gives a copy of the imported map.
    ///
    /// A `.qland` opens at once, whatever its size, and is read as it is needed.
    #[func]
    pub fn load_file(path: GString) -> Option<Gd<Self>> {
        Self::load("load_file", &path, &VarDictionary::new())
    }

    /// Reads an elevation file as [method load_file] does, with these `options`:
    ///
    /// - `height_range`, a [Vector2]: the heights of black and white in files without units. The default is (0, 100).
    /// - `cell_size`, a [Vector2]: metres between samples. The default is the file's, or else 1.
    /// - `encoding`: `"grey"` (the default), `"terrarium"` or `"terrain_rgb"`.
    /// - `size`, a [Vector2i]: the columns and rows of a RAW file. The default is square.
    /// - `sample_type`: `"u8"`, `"u16"`, `"i16"` or `"f32"`, for RAW. The default follows the extension.
    /// - `byte_order`: `"little"` or `"big"`, for RAW. The default is the one that gives the smoother ground.
    /// - `nodata_value`, a [float]: one more stored value that marks a missing sample.
    /// - `nodata`: `"fill"` (the default) blends missing samples from their surroundings; `"hole"` keeps them.
    /// - `height_unit`: `"metres"`, `"feet"`, `"us_feet"`, `"cm"`, or the metres in one unit. The default is the file's.
    /// - `gap_height`, a [float]: the height between joined tiles, such as the sea's. The default, `NAN`, is a hole.
    /// - `crop`, a [Rect2i]: the only samples to keep.
    /// - `refine` and `roughness`: see [method refined]. The default factor is 1.
    #[func]
    fn load_file_with(path: GString, options: AnyDictionary) -> Option<Gd<Self>> {
        Self::load("load_file_with", &path, &options)
    }

    /// Reads the `bytes` of an elevation file, such as a download, with the `options` of [method load_file_with].
    #[func]
    fn load_buffer(bytes: PackedByteArray, options: AnyDictionary) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.load_buffer", || loading::load_buffer(bytes.as_slice(), &options)).map(Self::create)
    }

    /// Makes a map of a grey `image`. Black and white span `height_range`; a float image is metres as it is.
    ///
    /// The engine cuts a 16-bit PNG to 8 bits when it loads one as an image, and [method load_file] does not.
    #[func]
    fn from_image(
        image: Option<Gd<Image>>,
        #[opt(default = Vector2::new(0.0, 100.0))] height_range: Vector2,
    ) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.from_image", || Ok(picture::to_contents(image, height_range)?.into())).map(Self::create)
    }

    /// Makes a map of `size` samples from `heights`, which are given row by row.
    #[func]
    pub fn from_heights(size: Vector2i, heights: PackedFloat32Array) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.from_heights", || {
            Ok(Self::create(Snapshot::of_heights(map_size(size)?, heights.as_slice())?.into()))
        })
    }

    /// Makes a map of mountains. The same `size` and `seed` always give the same heights.
    #[func]
    pub fn from_noise(size: Vector2i, #[opt(default = 0)] seed: i64) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.from_noise", || {
            let field = Heightfield::from_noise(map_size(size)?, seed as u64)?;
            Ok(Self::create(Snapshot::of_heights(field.size(), field.filled_heights())?.into()))
        })
    }

    /// Joins elevation files into one seamless map. Tiles are placed by their coordinates, or by `_x0_y0` in their names.
    /// They may abut, share a row, overlap (the later wins) or differ in resolution (the finest counts).
    ///
    /// Up to 67 million samples are read now. More are looked over once, and then read as they are needed.
    #[func]
    fn from_files(paths: PackedStringArray) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.from_files", || loading::join_files(paths.as_slice(), &VarDictionary::new()))
            .map(Self::create)
    }

    /// Joins files as [method from_files] does, with the `options` of [method load_file_with]. `gap_height` fills where
    /// there is no tile, such as sea; its default, `NAN`, is a hole.
    #[func]
    fn from_files_with(paths: PackedStringArray, options: AnyDictionary) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.from_files_with", || loading::join_files(paths.as_slice(), &options)).map(Self::create)
    }

    /// Makes a map that asks a Callable for its heights as it needs them. They are clamped to `height_range`.
    ///
    /// `generator(first: Vector2i, step: int, count: Vector2i) -> PackedFloat32Array` gives the samples
    /// `first + step * Vector2i(i, j)`, row by row. It must be pure and touch no node: it may run on any thread, and more
    /// than once for a sample. A wrong answer gives one error, and a hole there. Such a map cannot be saved in a scene.
    #[func]
    fn from_generator(size: Vector2i, generator: Callable, height_range: Vector2) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.from_generator", || {
            require!(generator.is_valid(), "generator is {generator}; it must be a valid Callable");
            generator::generated(map_size(size)?, generator, height_range).map(Self::create)
        })
    }

    /// Makes mountains, valleys and plains of the greatest size, the same on every platform. They are saved as their `seed`.
    #[func]
    pub fn from_endless_noise(#[opt(default = 0)] seed: i64) -> Gd<Self> {
        Self::create(Made::noise(seed))
    }

    /// Returns the same ground with cells `factor` times smaller, so that 30 m data can be walked on. `factor` is a power
    /// of two, up to 64, and the size is `(size - 1) * factor + 1`. It follows this map's edits.
    ///
    /// It passes through every sample of this map, and is smooth between them. It adds detail that follows the slope, so
    /// lakes stay flat. `roughness`, from 0 to 16, says how much, and `seed` which.
    #[func(gd_self)]
    fn refined(
        this: Gd<Self>,
        factor: i64,
        #[opt(default = 1.0)] roughness: f32,
        #[opt(default = 0)] seed: i64,
    ) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.refined", || {
            let factor =
                u32::try_from(factor).map_err(|_| format!("factor is {factor}; it must be a power of two, to 64"))?;
            Made::view(this, View::Refined(Refinement { factor, roughness, seed: seed as u64 })).map(Self::create)
        })
    }

    /// Returns a map that reads this one and stores only its own edits, so that those survive a reimport, and a level can be
    /// played again from its start. It follows this map's edits, except where it has its own.
    ///
    /// It is saved as a reference to this map, and those edits. If this map is then missing, or has another size, it loads
    /// blank with a warning, and its edits are saved again untouched.
    #[func(gd_self)]
    pub fn derived(this: Gd<Self>) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.derived", || Made::view(this, View::Same).map(Self::create))
    }

    /// Returns the samples in `rect` as a map of their own. It follows this map's edits.
    #[func(gd_self)]
    fn cropped(this: Gd<Self>, rect: Rect2i) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.cropped", || Made::view(this, View::Crop(sample_rect(rect)?)).map(Self::create))
    }
}

impl CdlodHeightmap {
    fn load(method: &str, path: &GString, options: &AnyDictionary) -> Option<Gd<Self>> {
        let context = format_args!("CdlodHeightmap.{method}: cannot load \"{path}\"");
        attempt(context, || loading::load_file(path, options)).map(Self::create)
    }
}

fn map_size(size: Vector2i) -> Checked<UVec2> {
    require!(size.x >= 2 && size.y >= 2, "size is {} x {}; a map has at least 2 samples a side", size.x, size.y);
    Ok(size.glam().as_uvec2())
}
