//! Boards, rasters, vectors and pictures, to and from the arrays that [`leastway`] solves.

mod error;

pub use error::{Error, Result};
