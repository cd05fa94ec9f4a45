//! Region trees.
//!
//! Cells live in an arena, and get an engine object when a script first sees them. Everything here is generic over the
//! dimension but `classes`, whose macros put the two sets of engine classes on it.
//!
//! Three rules keep threads and re-entrant scripts safe. No script runs, and so no cell object is dropped, while an
//! arena is locked. An arena's lock is taken before a cell's, never after. And a method that holds a tree's root also
//! holds a reference to the tree, since freeing the root runs scripts, which may drop the last other one.

mod arena;
mod arguments;
mod cell_object;
mod cell_state;
mod classes;
mod edit;
mod handle;
mod image;
mod limits;
mod load;
mod objects;
mod outline;
mod query;
mod save;
mod space;
mod values;
mod z_order;
