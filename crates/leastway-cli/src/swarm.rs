//! `leastway swarm`.

use std::io::Write;

use anyhow::Result;
use clap::Args;

use crate::print;
use crate::shared::Shared;

/// The fewest robots that push one robot to the goal
#[derive(Args)]
pub struct Options {}

pub fn run(_: &Options, shared: &Shared) -> Result<()> {
    shared.note(shared.solve(|control| control.threads));
    print::answer(|out| writeln!(out, "{:?} {}", shared.picture, shared.json))
}
