//! Barriers between two places of one piece each: the cheapest closed chain that parts them (Reif, 1983).
//!
//! Every such chain crosses the spoke, a cheapest chain from one place to the other, at one of its gates. The cheapest
//! loop through one gate splits the ground in two, and the best loops through the gates on either side of it stay on
//! their own side. Bounds then rule out most gates without a search of their own.

use ndarray::{ArrayView2, ShapeBuilder};

use super::bits::Bits;
use super::frame::Frame;
use super::loops::Loops;
use super::problem::Problem;
use super::siege::{Attempt, Camp, Scale, Siege};
use crate::{Error, Moves, Result, chain};

/// A loop must be this much cheaper than the best so far to be worth looking for, or rounding would break every tie.
const WORTHWHILE: f64 = 1.0 - 1e-12;

/// The inner and the outer place as cells of the frame that no chain can cross, if each is one piece.
pub(super) fn walls(siege: &Siege) -> Result<Option<[Bits; 2]>> {
    let Siege { problem, inner, outer } = siege;
    // With both beyond the sides, no loop has room to close.
    if problem.regions.is_some() || [inner, outer].iter().all(|camp| camp.end.sides.contains(&true)) {
        return Ok(None);
    }
    let (inner_cells, outer_cells) = (with_sides(problem, inner)?, with_sides(problem, outer)?);
    let Some(inner_wall) = one_piece(problem, inner, inner_cells, &outer_cells)? else { return Ok(None) };
    Ok(one_piece(problem, outer, outer_cells, &inner_wall)?.map(|outer_wall| [inner_wall, outer_wall]))
}

/// The cells that a place holds, with the rim and the nodata that are part of it.
fn with_sides(problem: &Problem, camp: &Camp) -> Result<Bits> {
    let (frame, sides) = (problem.frame, camp.end.sides);
    let mut wall = camp.held.copy()?;
    for side in (0..4).filter(|&side| sides[side]) {
        let beyond = |cell| frame.index(cell).wrapping_add_signed(frame.outwards(side));
        frame.along(side).for_each(|cell| wall.insert(beyond(cell)));
        if sides[(side + 3) % 4] {
            let corner = frame.along(side).take(1).map(beyond);
            corner.for_each(|index| wall.insert(index.wrapping_add_signed(frame.outwards(side + 3))));
        }
    }
    Ok(camp.end.outside.iter().fold(wall, |wall, outside| wall | outside))
}

/// The wall, if it is one piece or nodata can make it one. Nodata may join it where that opens no new way: where it
/// touches neither the `other` wall nor any passable cell but the place's own. So a lake may split a town.
fn one_piece(problem: &Problem, camp: &Camp, wall: Bits, other: &Bits) -> Result<Option<Bits>> {
    let Problem { frame, moves, passable, meter, .. } = problem;
    let first_piece = |ground: &Bits| Bits::of(*frame, wall.iter().take(1))?.flood(ground, *moves, meter);
    if first_piece(&wall)?.covers(&wall) {
        return Ok(Some(wall));
    }
    let foreign = ((passable.copy()? - &camp.held) | other).grown(*moves)?;
    let joined = first_piece(&((Bits::all(*frame)? - passable - &foreign) | &wall))?;
    Ok(joined.covers(&wall).then_some(joined))
}

pub(super) fn solve(siege: &Siege, walls: &[Bits; 2]) -> Result<Bits> {
    siege.refine(|scale| match siege.problem.chain_moves() {
        Moves::Four => attempt::<4>(siege, walls, scale),
        Moves::Eight => attempt::<8>(siege, walls, scale),
    })
}

fn attempt<const N: usize>(siege: &Siege, walls: &[Bits; 2], scale: Scale) -> Result<Attempt> {
    let Siege { problem, inner, .. } = siege;
    let Problem { frame, meter, .. } = problem;
    let ground = Bits::all(*frame)?.grown(Moves::Eight)? - &walls[0] - &walls[1];
    let mut prices = siege.cell_prices(scale)?;
    walls.iter().flat_map(Bits::iter).for_each(|index| prices[index] = f64::INFINITY);
    let spoke = spoke(problem, &prices, walls, &ground)?;
    let centres = walls.each_ref().map(|wall| wall.iter().next().unwrap_or_default());
    let loops = Loops::<N>::new(*frame, &prices, centres, meter)?;
    let mut search = Search {
        problem,
        gates: gates(&spoke, &prices, &loops, *frame),
        spoke: Bits::of(*frame, spoke)?,
        prices: &prices,
        loops,
        best_cost: inner.ring.iter().map(|index| prices[index]).sum(),
        best: inner.ring.copy()?,
        ground,
    };
    search.between(0..search.gates.len(), walls.each_ref(), 0.25)?;
    // No sum was much larger than the spoke's cost, and the errors of long sums grow like a random walk.
    let length = search.gates.last().map_or(0.0, |gate| gate.distance);
    Ok(Attempt { cells: search.best, doubt: length * f64::EPSILON * (search.gates.len() as f64).sqrt() })
}

/// The cheapest chain from beside the inner wall to beside the outer one.
fn spoke(problem: &Problem, prices: &[f64], walls: &[Bits; 2], ground: &Bits) -> Result<Vec<usize>> {
    let Frame { rows, cols, stride } = problem.frame;
    let corner = problem.frame.index((0, 0)) - stride - 1;
    let with_rim =
        ArrayView2::from_shape((rows + 2, cols + 2).strides((stride, 1)), &prices[corner..]).expect("in frame");
    let beside = |wall: &Bits| -> Result<Vec<_>> {
        let cells = wall.grown(problem.moves)? & ground;
        Ok(cells.iter().map(|index| problem.frame.cell(index + stride + 1)).collect())
    };
    let (from, to) = (beside(&walls[0])?, beside(&walls[1])?);
    let moves = problem.chain_moves();
    let cells =
        problem.meter.first(0.2, |control| chain::cheapest(with_rim.into(), moves, &from, &to, f64::MAX, control));
    Ok(cells?.ok_or(Error::Leak)?.into_iter().map(|(row, col)| corner + row * stride + col).collect())
}

/// Where a loop can cross the spoke: at a cell, or at the corner that a diagonal step passes.
struct Gate {
    /// The cell, or the four around the corner, each with the parity of the spoke's crossings of the rays up to it.
    cells: Vec<(usize, bool)>,
    /// The cost of the spoke up to here.
    distance: f64,
}

fn gates<const N: usize>(spoke: &[usize], prices: &[f64], loops: &Loops<N>, frame: Frame) -> Vec<Gate> {
    let (mut gates, mut odd, mut distance) = (Vec::new(), false, 0.0);
    for (at, &index) in spoke.iter().enumerate() {
        distance += prices[index];
        gates.push(Gate { cells: vec![(index, odd)], distance });
        let Some(&next) = spoke.get(at + 1) else { break };
        if ![1, frame.stride].contains(&index.abs_diff(next)) {
            let (upper, lower) = (index.min(next), index.max(next));
            let corner = [index, next, upper + frame.stride, lower - frame.stride];
            gates.push(Gate { cells: corner.map(|cell| (cell, odd ^ loops.crosses(index, cell))).into(), distance });
        }
        odd ^= loops.crosses(index, next);
    }
    gates
}

struct Search<'a, 'p, const N: usize> {
    problem: &'a Problem<'p>,
    prices: &'a [f64],
    /// The cells that a chain may use.
    ground: Bits,
    spoke: Bits,
    gates: Vec<Gate>,
    loops: Loops<'a, N>,
    best: Bits,
    best_cost: f64,
}

impl<const N: usize> Search<'_, '_, N> {
    /// Finds the best loop through some `gates`, which needs no cell of the two `shores`: the walls, and what lies
    /// behind earlier loops. It first tries the gate at `stride` times the best cost along the spoke, or the middle one.
    fn between(&mut self, gates: std::ops::Range<usize>, shores: [&Bits; 2], stride: f64) -> Result<()> {
        let Problem { moves, meter, .. } = self.problem;
        meter.reach(0.2 + 0.8 * gates.start as f64 / self.gates.len() as f64)?;
        if gates.is_empty() || self.best_cost == 0.0 {
            return Ok(());
        }
        let ground = self.ground.copy()? - shores[0] - shores[1];
        let limit = self.best_cost * WORTHWHILE;
        if let Some(strait) = (shores[0].grown(*moves)? & &shores[1].grown(*moves)? & &ground).iter().next() {
            // Every loop between the shores needs this cell, so one search settles all the gates.
            let cells = self.loops.cheapest(&[(strait, self.prices[strait] / 2.0, false)], &ground, limit)?;
            return cells.map_or(Ok(()), |cells| self.offer(cells).map(drop));
        }
        let first = gates.len() == self.gates.len();
        if !first {
            // A loop that may come back to any gate, not only its own, costs no more than a true one.
            let cells = self.gates[gates.clone()].iter().flat_map(|gate| &gate.cells);
            let starts: Vec<_> = cells.map(|&(index, odd)| (index, self.prices[index] / 2.0, odd)).collect();
            if self.loops.cheapest(&starts, &ground, limit)?.is_none() {
                return Ok(());
            }
        }
        let near = self.gates[gates.start].distance + stride * self.best_cost;
        let pivot =
            gates.start + self.gates[gates.clone()][..gates.len() / 2].partition_point(|gate| gate.distance < near);
        let gate = &self.gates[pivot].cells;
        let share = if gate.len() == 1 { 0.5 } else { 1.0 };
        let starts: Vec<_> = gate.iter().map(|&(index, odd)| (index, self.prices[index] * share, odd)).collect();
        let cells = self.loops.cheapest(&starts, &ground, f64::INFINITY)?.ok_or(Error::Leak)?;
        let open = ground - &self.offer(cells)? - &self.spoke;
        let behind = |shore: &Bits| shore.copy()?.flood(&(open.copy()? | shore), *moves, meter);
        self.between(gates.start..pivot, [shores[0], &behind(shores[1])?], 2.0 * stride)?;
        self.between(pivot + 1..gates.end, [&behind(shores[0])?, shores[1]], 2.0 * stride)
    }

    /// Keeps a loop if it is the best so far, and returns its cells as a set.
    fn offer(&mut self, cells: Vec<usize>) -> Result<Bits> {
        let cells = Bits::of(self.problem.frame, cells)?;
        let cost: f64 = cells.iter().map(|index| self.prices[index]).sum();
        if cost < self.best_cost {
            (self.best, self.best_cost) = (cells.copy()?, cost);
        }
        Ok(cells)
    }
}
