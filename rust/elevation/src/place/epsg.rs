//! The units behind the EPSG codes in GeoTIFF keys. Since GeoTIFF 1.1, writers leave out a unit that the code implies.
//!
//! The codes are those of the EPSG Dataset v12.029, which IOGP maintains.

use super::{FOOT, MapUnit, US_SURVEY_FOOT};

/// Runs of codes, from first to last, in which every projected system is in feet.
#[rustfmt::skip]
const ALL_IN_FEET: &[(u16, u16)] = &[
    (2155, 2155), (2194, 2194), (2204, 2204), (2222, 2289), (2867, 2930), (2964, 2968), (3080, 3080), (3102, 3102),
    (3404, 3404), (3417, 3438), (3441, 3446), (3451, 3459), (3560, 3570), (3593, 3593), (3605, 3605), (3683, 3683),
    (3728, 3739), (3753, 3760), (3991, 3992), (4217, 4217), (4399, 4413), (4418, 4433), (4438, 4457), (5588, 5588),
    (5623, 5625), (5646, 5646), (5654, 5655), (6128, 6202), (6391, 6391), (6510, 6510), (6625, 6627), (6633, 6633),
    (6868, 6868), (6880, 6880), (6966, 6966), (6997, 6997), (7057, 7070), (7119, 7128), (7132, 7132), (7587, 7645),
    (8035, 8036), (8065, 8068), (8177, 8177), (8185, 8185), (8189, 8189), (8213, 8213), (8216, 8216), (8220, 8220),
    (8387, 8387), (8518, 8540), (9748, 9749), (10481, 10516), (10622, 10622), (10911, 10916), (10980, 10987),
    (20050, 20050), (23301, 23333), (26729, 26813), (26847, 26870), (32001, 32058), (32064, 32077), (32099, 32099),
    (32164, 32167), (32664, 32667),
];

/// Runs in which every second one is, as each follows its twin in metres.
#[rustfmt::skip]
const EVERY_SECOND_IN_FEET: &[(u16, u16)] = &[
    (2992, 2994), (3089, 3091), (3359, 3365), (3479, 3487), (3490, 3512), (3515, 3553), (3582, 3590), (3598, 3600),
    (3608, 3636), (3640, 3664), (3668, 3676), (3677, 3679), (3680, 3682), (3686, 3692), (3696, 3700), (6405, 6413),
    (6416, 6438), (6441, 6479), (6484, 6496), (6499, 6507), (6515, 6565), (6568, 6578), (6582, 6590), (6593, 6609),
    (6612, 6618), (6785, 6863), (6885, 6887), (6923, 6925), (7258, 7370), (8091, 8093), (8096, 8172), (8180, 8182),
    (8193, 8197), (8200, 8210), (8224, 8348), (8380, 8384),
];

/// The unit of a projected system. Most feet are US survey feet, and the others differ by two parts in a million.
pub(crate) fn unit_of_projection(code: u16) -> MapUnit {
    let holds = |&(first, last): &(u16, u16)| (first..=last).contains(&code);
    let is_in_feet = ALL_IN_FEET.iter().any(holds)
        || EVERY_SECOND_IN_FEET.iter().any(|run| holds(run) && (code - run.0).is_multiple_of(2));
    match code {
        3785 | 3857 => MapUnit::WebMercator,
        _ if is_in_feet => MapUnit::Length(US_SURVEY_FOOT),
        _ => MapUnit::Length(1.0),
    }
}

/// The metres in the unit of a vertical system.
pub(crate) fn unit_of_heights(code: u16) -> f64 {
    match code {
        5614 | 5754 | 6130..=6132 | 8050 | 8051 | 8228 | 8897 => FOOT,
        5702 | 6358..=6360 | 8052 | 8053 | 10919 => US_SURVEY_FOOT,
        _ => 1.0,
    }
}

/// The metres in a unit of length.
pub(crate) fn length(code: u16) -> Option<f64> {
    match code {
        1025 => Some(0.001),
        1033 => Some(0.01),
        9001 => Some(1.0),
        9002 | 9005 | 9041 | 9094 | 9095 => Some(FOOT),
        9003 => Some(US_SURVEY_FOOT),
        9036 => Some(1000.0),
        _ => None,
    }
}

/// The degrees in a unit of angle.
pub(crate) fn angle(code: u16) -> f64 {
    match code {
        9101 => 1f64.to_degrees(),
        9103 => 1.0 / 60.0,
        9104 => 1.0 / 3600.0,
        9105 | 9106 => 0.9,
        _ => 1.0,
    }
}
