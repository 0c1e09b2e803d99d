//! Standard output, which holds the answer alone.
//!
//! An `f64` prints as `Display` has it: whole numbers without decimals, and others so that they read back exactly.

use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::{Context, Result};

/// Lets `write` print through a buffer. If the pipe is closed, the error ends the command quietly.
pub fn answer(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).context("standard output")
}
