//! SRTM tiles: one degree square, of big-endian `i16` metres, named after the south-west corner.

use glam::{DVec2, UVec2};

use super::flat::Flat;
use super::{Context, Header, Values, raw};
use crate::description::Description;
use crate::error::Result;
use crate::files::file_name;
use crate::pixels::require_grey;
use crate::place::{Frame, System};
use crate::sample::{ByteOrder, SampleType};

/// Three arc seconds, one, and one with the columns halved as they are beyond 50 degrees of latitude.
const TILE_SIZES: [UVec2; 3] = [UVec2::splat(1201), UVec2::splat(3601), UVec2::new(1801, 3601)];

pub(super) fn is_tile_length(length: u64) -> bool {
    tile_size(length).is_some()
}

fn tile_size(length: u64) -> Option<UVec2> {
    TILE_SIZES.into_iter().find(|size| u64::from(size.element_product()) * 2 == length)
}

pub(super) fn open(length: u64, context: &Context) -> Result<Header> {
    require_grey(context.options.encoding)?;
    let size = raw::size_of_length(length, SampleType::I16, context.options.size.or(tile_size(length)), context)?;
    let corner = south_west_corner(context.name);
    let first = corner.map_or(DVec2::Y / 2.0, |corner| corner + DVec2::Y);
    let frame = Frame::north_up(first, (size.as_dvec2() - 1.0).recip()).anchored(corner.is_some()).of_points();
    let description = Description { frame: Some(frame), system: Some(System::wgs84()), ..Description::default() };
    Ok(Header::new(size, Values::Heights, description, Flat::packed(SampleType::I16, ByteOrder::Big, size.x)))
}

/// The longitude and latitude in a name that holds a corner such as `N44W072` or `s03e037`.
fn south_west_corner(name: &str) -> Option<DVec2> {
    let degrees = |word: &[u8], [plus, minus]: [u8; 2]| {
        let digits =
            str::from_utf8(&word[1..]).ok().filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
        let degrees: f64 = digits.parse().ok()?;
        (word[0] == plus).then_some(degrees).or((word[0] == minus).then_some(-degrees))
    };
    let corner = |word: &[u8]| Some(DVec2::new(degrees(&word[3..], *b"EW")?, degrees(&word[..3], *b"NS")?));
    file_name(name).to_ascii_uppercase().as_bytes().windows(7).find_map(corner)
}
