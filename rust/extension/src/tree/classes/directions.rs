//! The enums of directions, which the trees and the Z trees share.

/// Declares an enum of directions on a class, in order, and `STEPS`, which has each one's step along the axes.
macro_rules! direction_enum {
    (
        $Tree:ident, $D:literal,
        enum $Enum:ident {
            $($(#[$($help:tt)*])* $DIRECTION:ident = $value:tt $(=> $step:expr)?,)+
        }
    ) => {
        const STEPS: &[[i8; $D]] = &[$($($step,)?)+];

        $crate::ffi::on_registration!($Tree, || {
            $crate::ffi::register_enum::<$Tree>(stringify!($Enum), &[$((stringify!($DIRECTION), $value)),+]);
        });

        #[godot_api(secondary)]
        impl $Tree {
            // gdext cannot put constants in an enum. From those that are switched off it still takes the help.
            $(
                $(#[$($help)*])*
                #[cfg(false)]
                #[constant]
                const $DIRECTION: i64 = $value;
            )+
        }
    };
}
pub(super) use direction_enum;

macro_rules! quadrant_directions {
    ($Tree:ident) => {
        direction_enum! {
            $Tree, 2,
            enum QUADRANT_NEIGHBOR {
                /// Across the corner towards -x and -y.
                QUADRANT_SOUTH_WEST = 0 => [-1, -1],
                /// Across the side towards -x.
                QUADRANT_WEST = 1 => [-1, 0],
                /// Across the corner towards -x and +y.
                QUADRANT_NORTH_WEST = 2 => [-1, 1],
                /// Across the side towards +y.
                QUADRANT_NORTH = 3 => [0, 1],
                /// Across the side towards -y.
                QUADRANT_SOUTH = 4 => [0, -1],
                /// Across the corner towards +x and -y.
                QUADRANT_SOUTH_EAST = 5 => [1, -1],
                /// Across the side towards +x.
                QUADRANT_EAST = 6 => [1, 0],
                /// Across the corner towards +x and +y.
                QUADRANT_NORTH_EAST = 7 => [1, 1],
                /// The number of directions.
                QUADRANT_NEIGHBOR_MAX = 8,
            }
        }
    };
}
pub(super) use quadrant_directions;

macro_rules! octant_directions {
    ($Tree:ident) => {
        direction_enum! {
            $Tree, 3,
            enum OCTANT_NEIGHBOR {
                /// Across the corner towards -x, -y and -z.
                OCTANT_BELOW_SOUTH_WEST = 0 => [-1, -1, -1],
                /// Across the edge towards -x and -y.
                OCTANT_BELOW_WEST = 1 => [-1, -1, 0],
                /// Across the corner towards -x, -y and +z.
                OCTANT_BELOW_NORTH_WEST = 2 => [-1, -1, 1],
                /// Across the edge towards -y and +z.
                OCTANT_BELOW_NORTH = 3 => [0, -1, 1],
                /// Across the side towards -y.
                OCTANT_BELOW = 4 => [0, -1, 0],
                /// Across the edge towards -y and -z.
                OCTANT_BELOW_SOUTH = 5 => [0, -1, -1],
                /// Across the corner towards +x, -y and -z.
                OCTANT_BELOW_SOUTH_EAST = 6 => [1, -1, -1],
                /// Across the edge towards +x and -y.
                OCTANT_BELOW_EAST = 7 => [1, -1, 0],
                /// Across the corner towards +x, -y and +z.
                OCTANT_BELOW_NORTH_EAST = 8 => [1, -1, 1],
                /// Across the edge towards -x and -z.
                OCTANT_SOUTH_WEST = 9 => [-1, 0, -1],
                /// Across the side towards -x.
                OCTANT_WEST = 10 => [-1, 0, 0],
                /// Across the edge towards -x and +z.
                OCTANT_NORTH_WEST = 11 => [-1, 0, 1],
                /// Across the side towards +z.
                OCTANT_NORTH = 12 => [0, 0, 1],
                /// Across the side towards -z.
                OCTANT_SOUTH = 13 => [0, 0, -1],
                /// Across the edge towards +x and -z.
                OCTANT_SOUTH_EAST = 14 => [1, 0, -1],
                /// Across the side towards +x.
                OCTANT_EAST = 15 => [1, 0, 0],
                /// Across the edge towards +x and +z.
                OCTANT_NORTH_EAST = 16 => [1, 0, 1],
                /// Across the corner towards -x, +y and -z.
                OCTANT_ABOVE_SOUTH_WEST = 17 => [-1, 1, -1],
                /// Across the edge towards -x and +y.
                OCTANT_ABOVE_WEST = 18 => [-1, 1, 0],
                /// Across the corner towards -x, +y and +z.
                OCTANT_ABOVE_NORTH_WEST = 19 => [-1, 1, 1],
                /// Across the edge towards +y and +z.
                OCTANT_ABOVE_NORTH = 20 => [0, 1, 1],
                /// Across the side towards +y.
                OCTANT_ABOVE = 21 => [0, 1, 0],
                /// Across the edge towards +y and -z.
                OCTANT_ABOVE_SOUTH = 22 => [0, 1, -1],
                /// Across the corner towards +x, +y and -z.
                OCTANT_ABOVE_SOUTH_EAST = 23 => [1, 1, -1],
                /// Across the edge towards +x and +y.
                OCTANT_ABOVE_EAST = 24 => [1, 1, 0],
                /// Across the corner towards +x, +y and +z.
                OCTANT_ABOVE_NORTH_EAST = 25 => [1, 1, 1],
                /// The number of directions.
                OCTANT_NEIGHBOR_MAX = 26,
            }
        }
    };
}
pub(super) use octant_directions;
