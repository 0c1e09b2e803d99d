//! The cheapest closed chain through given cells that parts the two places.
//!
//! A ray runs rightwards from each place. A closed chain parts the places just if it crosses the rays an odd number of
//! times. So Dijkstra's search notes for each cell whether its path made an even or an odd number of crossings, and
//! where two neighbours disagree, their paths close such a chain. That takes a search to only half the chain's cost.

use super::bits::{Bits, ones};
use super::frame::Frame;
use super::meter::Meter;
use super::queue::Queue;
use crate::{Result, memory};

// The bits of a cell's state.
const EVEN: u8 = 1;
const ODD: u8 = 2;
const REACHED: u8 = EVEN | ODD;
/// A ray runs just below this cell.
const ABOVE_RAY: u8 = 4;
/// Some step from this cell may cross a ray.
const NEAR_RAY: u8 = 8;
/// The high bits hold 1 more than the number of the step that reached the cell, or 0 at a start.
const STEP_SHIFT: u32 = 4;

/// A search over the cells of a frame with `N` moves, whose memory serves many runs.
pub(super) struct Loops<'a, const N: usize> {
    frame: Frame,
    steps: [isize; N],
    prices: &'a [f64],
    costs: Vec<f64>,
    states: Vec<u8>,
    /// The cells reached by the last run.
    reached: Vec<u32>,
    meter: &'a Meter<'a>,
}

impl<'a, const N: usize> Loops<'a, N> {
    /// `centres` are a cell of each place.
    pub fn new(frame: Frame, prices: &'a [f64], centres: [usize; 2], meter: &'a Meter<'a>) -> Result<Self> {
        let (costs, mut states) = (memory::zeroed(frame.len())?, memory::zeroed::<u8>(frame.len())?);
        for index in centres.into_iter().flat_map(|centre| frame.rightwards(centre + 1)) {
            states[index] ^= ABOVE_RAY;
            [index, index + frame.stride - 1, index + frame.stride, index + frame.stride + 1]
                .into_iter()
                .for_each(|near| states[near] |= NEAR_RAY);
        }
        Ok(Self { frame, steps: frame.steps(), prices, costs, states, reached: Vec::new(), meter })
    }

    /// Whether the step between two neighbours crosses a ray.
    #[inline]
    pub fn crosses(&self, from: usize, to: usize) -> bool {
        from.abs_diff(to) > 1 && self.states[from.min(to)] & ABOVE_RAY != 0
    }

    /// The cells of the cheapest closed chain over `ground` that leaves from one of `starts` and comes back to one, if
    /// it costs less than `limit`. Each start is a cell, what it costs to begin or end there, and whether it is odd.
    pub fn cheapest(&mut self, starts: &[(usize, f64, bool)], ground: &Bits, limit: f64) -> Result<Option<Vec<usize>>> {
        self.reached.drain(..).for_each(|index| self.states[index as usize] &= ABOVE_RAY | NEAR_RAY);
        let mut queue = Queue::new();
        for &(index, cost, odd) in starts.iter().filter(|start| ground.contains(start.0)) {
            let parity = if odd { ODD } else { EVEN };
            match self.states[index] & REACHED {
                0 => self.reach(index, cost, parity, &mut queue),
                earlier if earlier != parity => return Ok(Some(vec![index])),
                _ => {}
            }
        }
        let (mut best, mut meeting, mut count) = (limit, None, 0);
        while let Some((cost, index)) = queue.pop().filter(|&(cost, _)| 2.0 * cost < best) {
            self.meter.count(&mut count)?;
            let (index, state) = (index as usize, self.states[index as usize]);
            let parity_at = |this: &Self, next: usize| match state & NEAR_RAY != 0 && this.crosses(index, next) {
                true => !state & REACHED,
                false => state & REACHED,
            };
            // A bit for each neighbour that is new or may disagree; testing each in turn would mispredict.
            let agreeing = if state & NEAR_RAY == 0 { state & REACHED } else { 0 };
            let around = &self.states[index - self.frame.stride - 1..=index + self.frame.stride + 1];
            let news = (0..N).fold(0, |news, step| {
                let state = around[(self.frame.stride + 1).wrapping_add_signed(self.steps[step])];
                news | u64::from(state & agreeing == 0) << step
            });
            for step in ones(news) {
                let next = index.wrapping_add_signed(self.steps[step % N]);
                let (parity, found) = (parity_at(self, next), self.states[next] & REACHED);
                if found == 0 {
                    // Every step into a cell costs the same, so the first is the best.
                    if ground.contains(next) {
                        self.reach(next, cost + self.prices[next], parity | (step as u8 + 1) << STEP_SHIFT, &mut queue);
                    }
                } else if found != parity && cost + self.costs[next] < best {
                    (best, meeting) = (cost + self.costs[next], Some([index, next]));
                }
            }
        }
        let before = |&index: &usize| {
            let step = usize::from(self.states[index] >> STEP_SHIFT).checked_sub(1)?;
            Some(index.wrapping_add_signed(-self.steps[step]))
        };
        Ok(meeting.map(|ends| ends.into_iter().flat_map(|end| std::iter::successors(Some(end), before)).collect()))
    }

    #[inline(always)]
    fn reach(&mut self, index: usize, cost: f64, state: u8, queue: &mut Queue) {
        self.states[index] |= state;
        self.costs[index] = cost;
        self.reached.push(index as u32);
        queue.push(cost, index as u32);
    }
}
