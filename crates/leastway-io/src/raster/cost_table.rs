//! The table that turns classes into costs.

use std::path::Path;

use crate::{Error, Result};

/// A cost for each class of a raster.
#[derive(Clone, Debug)]
pub struct CostTable {}

impl CostTable {
    /// Reads a CSV table of classes and costs.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Err(Error::new(path, "cost tables are not read yet"))
    }
}
