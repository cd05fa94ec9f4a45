//! Balls that push each other.

mod separation;
