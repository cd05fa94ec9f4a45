//! A dynamic index of balls and boxes, with lazy collision iterators.
