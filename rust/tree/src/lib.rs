//! Region trees in two and three dimensions.
