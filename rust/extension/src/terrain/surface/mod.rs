//! What scripts ask of a terrain's ground. All of it goes through the registry, so any thread may ask.

mod brushes;
mod geometry;
mod layers;
mod patches;
mod places;
mod queries;
