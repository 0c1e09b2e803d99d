//! Boards, rasters, vectors and pictures, to and from the arrays that [`leastway`] solves.

pub mod board;
mod error;
pub mod picture;
pub mod show;

pub use error::{Error, Result};
