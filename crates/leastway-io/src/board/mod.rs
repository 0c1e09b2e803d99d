//! The two puzzles' boards, from text as people type and paste it.

mod regions;
mod rows;
mod swarms;

use std::path::Path;

use leastway::Board;
use ndarray::Array2;

pub use regions::parse_regions;
pub use swarms::parse_swarms;

use crate::{Error, Result};

/// [`parse_swarms`] on a file, or on standard input if the path is `-`.
///
/// # Errors
/// If the file cannot be read or parsed.
pub fn read_swarms(path: &Path) -> Result<Vec<Board>> {
    read(path, parse_swarms)
}

/// [`parse_regions`] on a file, or on standard input if the path is `-`.
///
/// # Errors
/// If the file cannot be read or parsed.
pub fn read_regions(path: &Path, split_regions: bool) -> Result<Array2<u32>> {
    read(path, |name, text| parse_regions(name, text, split_regions))
}

fn read<T>(path: &Path, parse: impl FnOnce(&str, &str) -> Result<T>) -> Result<T> {
    use std::io::Read;
    let mut bytes = Vec::new();
    let (name, read) = match path == Path::new("-") {
        true => ("standard input".into(), std::io::stdin().read_to_end(&mut bytes)),
        false => (path.to_string_lossy(), std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))),
    };
    read.map_err(|cause| Error::new(&*name, cause))?;
    parse(&name, &encoding_rs::UTF_8.decode(&bytes).0)
}
