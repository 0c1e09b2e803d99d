//! The pushes behind a count, and an order in which they can be played.

use std::collections::HashMap;
use std::iter::from_fn;
use std::mem::replace;

use super::search::Search;
use super::{Board, key};
use crate::Cell;

/// One robot pushes another onward, and is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Push {
    /// Where the robot that pushes stands.
    pub pusher: Cell,
    /// Where the robot that is pushed stands.
    pub pushed: Cell,
    /// Where that robot lands.
    pub cell: Cell,
    /// The fewest robots that bring one to `cell`, if below 2^63.
    pub robots: Option<u64>,
}

/// One move of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// A robot appears on this spawn point.
    Spawn(Cell),
    /// A robot pushes another.
    Push(Push),
}

/// The pushes that the goal needs, each after those that it needs itself; `None` if they rest on the window's rim.
pub fn trace(search: &Search) -> Option<Vec<Push>> {
    let (mut seen, mut made) = (vec![false; search.size()], Vec::new());
    let mut stack = vec![(search.goal(), None)];
    while let Some((cell, makers)) = stack.pop() {
        if let Some(makers) = makers {
            made.push((cell, makers));
        } else if !replace(&mut seen[cell], true) {
            match search.makers(cell) {
                Some([pusher, pushed]) => {
                    stack.extend([(cell, Some([pusher, pushed])), (pushed, None), (pusher, None)])
                }
                None if search.window.board.cells()[search.cell(cell)] == Board::SPAWN => {}
                None => return None,
            }
        }
    }
    // The sort is stable, so a cell still follows its makers where their keys tie.
    made.sort_by_key(|&(cell, _)| search.key(cell));
    let push = |(cell, [pusher, pushed]): (usize, [usize; 2])| Push {
        pusher: search.cell(pusher),
        pushed: search.cell(pushed),
        cell: search.cell(cell),
        robots: Some(search.key(cell)).filter(|&key| key < key::BIG),
    };
    Some(made.into_iter().map(push).collect())
}

/// Of each push's two robots, the one later in the plan is put in place first. Bringing the other then touches only
/// earlier cells, so no waiting robot is ever in the way.
pub fn replay(plan: Vec<Push>) -> impl Iterator<Item = Move> {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Task {
        Spawn(Cell),
        Bring(usize),
        Push(usize),
    }
    let places: HashMap<Cell, usize> = plan.iter().enumerate().map(|(place, push)| (push.cell, place)).collect();
    let task = |cell| places.get(&cell).map_or(Task::Spawn(cell), |&place| Task::Bring(place));
    let needs: Vec<[Task; 2]> = plan.iter().map(|push| [task(push.pushed), task(push.pusher)]).collect();
    let mut stack = Vec::from_iter(plan.len().checked_sub(1).map(Task::Bring));
    from_fn(move || {
        loop {
            match stack.pop()? {
                Task::Spawn(cell) => return Some(Move::Spawn(cell)),
                Task::Push(place) => return Some(Move::Push(plan[place])),
                Task::Bring(place) => {
                    let [one, other] = needs[place];
                    stack.extend([Task::Push(place), one.min(other), one.max(other)]);
                }
            }
        }
    })
}
