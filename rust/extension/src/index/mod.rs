//! Spatial indexes. Each topic's methods are written once, in a macro, for both `SpatialIndex2D` and `SpatialIndex3D`.
//!
//! Only the accessors of properties bind their instance. A script can run within any method, as a datum's destructor or
//! as a logger of errors, and an object that is freed while it is bound aborts the process.

mod batch_changes;
mod batch_queries;
mod class;
mod crowds;
mod iterators;
mod leader;
mod multimesh;
mod nodes;
mod queries;
mod rays;
mod resources;
mod shapes;
mod snapshots;
mod space;
mod state;
mod views;
