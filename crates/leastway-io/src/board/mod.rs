//! The two puzzles' boards, from text.

use std::path::Path;

use ndarray::Array2;

use crate::Result;

/// Reads a Connecting Game board from a file, or from standard input if the path is `-`.
pub fn read_regions(_: &Path, _split_regions: bool) -> Result<Array2<u32>> {
    todo!()
}

/// A Connecting Game board. Each cell's label is its character's code point. Errors call the text `name`.
pub fn parse_regions(_name: &str, _text: &str, _split_regions: bool) -> Result<Array2<u32>> {
    todo!()
}
