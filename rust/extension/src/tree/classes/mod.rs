//! The engine classes. Each macro declares one part of a 2D class and of its 3D twin, with the help for both.

mod cell;
mod directions;
mod editing;
mod flat;
mod neighbors;
mod oc_tree;
mod quad_tree;
mod queries;
mod saving;
mod tree;
mod values;
mod z_code;
mod z_oc_tree;
mod z_quad_tree;
mod z_tree;
