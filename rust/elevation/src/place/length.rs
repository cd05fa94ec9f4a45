//! Units of length, by their names.

const FOOT: f64 = 0.3048;
const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// The metres in a unit of length that is named in words, such as `Foot_US` or `cm`.
pub fn length_named(name: &str) -> Option<f64> {
    let name = name.trim().to_ascii_lowercase();
    if ["foot", "feet", "ft"].iter().any(|word| name.contains(word)) {
        return Some(if name.contains("us") { US_SURVEY_FOOT } else { FOOT });
    }
    let name = name.replace("meter", "metre");
    let symbol = match name.trim_end_matches('s') {
        "metre" => "m",
        "kilometre" => "km",
        "decimetre" => "dm",
        "centimetre" => "cm",
        "millimetre" => "mm",
        "inch" | "inche" => "in",
        "yard" => "yd",
        "fathom" => "fath",
        symbol => symbol,
    };
    proj4rs::units::find_units(symbol).map(|unit| unit.to_meter)
}
