//! The six engine classes. Each macro declares one part of a 2D class and of its 3D twin, with the help for both.

mod cell;
mod directions;
mod editing;
mod flat;
mod oc_tree;
mod quad_tree;
mod queries;
mod saving;
mod tree;
