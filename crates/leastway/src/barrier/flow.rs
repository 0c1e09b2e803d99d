//! Maximum flow through units of limited capacity, by Hochbaum's pseudoflow algorithm (2008).
//!
//! Each unit is two nodes. Its own arc leads from its entrance to its exit and carries at most its capacity; arcs
//! without limit lead from its exit to its neighbours' entrances.
//!
//! The nodes form a forest, and an arc outside the forest is either empty or full. So a node need only hold the state
//! of the arc to its parent, and no arc is stored, however many neighbours there are. Only roots have more coming in
//! than going out (excess) or less (deficit). A tree with excess hangs itself from a node nearer to a deficit, pushes
//! its excess along, and breaks wherever an arc fills.

use super::graph::Graph;
use super::meter::Meter;
use crate::{Result, memory};

/// The capacity of an arc between units: more than all the supply.
const UNLIMITED: i64 = 1 << 62;
/// Marks [`Node::parent`] in a root. The other bits hold the next root that waits at the same level, or 0.
const ROOT: u32 = 1 << 31;
/// The level of a node from which no deficit can be reached.
const LOST: u32 = 0;
/// The level of a node that [`Network::survey`] has yet to reach.
const UNSEEN: u32 = u32::MAX;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Node {
    /// What more can go to the parent. In a root, the excess, which is negative for a deficit.
    room: i64,
    parent: u32,
    /// 1 at a deficit. It drops by at most 1 along an arc with room, and never drops from a parent to its child.
    level: u32,
}

#[derive(Clone, Copy, Default)]
struct Level {
    nodes: u32,
    /// The queue of its roots with excess.
    first: u32,
    last: u32,
}

pub(super) struct Network<G> {
    graph: G,
    /// Unit `u` has the entrance `2u` and the exit `2u + 1`.
    nodes: Vec<Node>,
    capacities: Vec<i64>,
    /// Whether each unit's own arc is full, while it is outside the forest.
    full: Vec<bool>,
    levels: Vec<Level>,
    /// No root with excess waits above this level.
    highest: usize,
    /// Steps taken since the last survey.
    work: usize,
}

fn is_exit(node: u32) -> bool {
    node & 1 == 1
}

/// The node of `unit` that adjoins `node` of a neighbouring unit.
fn facing(node: u32, unit: u32) -> u32 {
    2 * unit + (!node & 1)
}

impl<G: Graph> Network<G> {
    pub fn new(graph: G, capacities: Vec<i64>) -> Result<Self> {
        let (mut nodes, full) = (memory::zeroed::<Node>(2 * capacities.len())?, memory::zeroed(capacities.len())?);
        for (pair, &capacity) in nodes.as_chunks_mut().0.iter_mut().zip(&capacities) {
            *pair = [Node { room: 0, parent: ROOT, level: if capacity > 0 { UNSEEN } else { LOST } }; 2];
        }
        Ok(Self { graph, nodes, capacities, full, levels: Vec::new(), highest: 0, work: 0 })
    }

    /// The units of least total capacity that part `sources` from `sinks`, either of which may be among them.
    pub fn minimum_cut(mut self, sources: &[u32], sinks: &[u32], meter: &Meter) -> Result<Vec<u32>> {
        for &unit in sinks {
            self.fill(unit, 2 * unit, -1);
        }
        for &unit in sources {
            if self.full[unit as usize] {
                // Every barrier needs this unit, so the flow can leave it out.
                self.capacities[unit as usize] = 0;
            }
            self.fill(unit, 2 * unit + 1, 1);
        }
        let alive = self.survey(sinks, meter)?;
        let mut steps = 0;
        while let Some(root) = self.next_root() {
            meter.count(&mut steps)?;
            self.advance(root);
            if self.work > 8 * alive {
                self.survey(sinks, meter)?;
            }
        }
        self.cut(sources, meter)
    }

    /// Fills the own arc of a source or a sink, which leaves only its node `kept` in play.
    fn fill(&mut self, unit: u32, kept: u32, sign: i64) {
        self.full[unit as usize] = true;
        self.nodes[kept as usize].room = sign * self.capacities[unit as usize];
        self.nodes[kept as usize ^ 1] = Node { room: 0, parent: ROOT, level: LOST };
    }

    #[inline(always)]
    fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    /// The nodes that share an arc with `node`.
    #[inline(always)]
    fn around(graph: &G, node: u32) -> impl Iterator<Item = u32> {
        std::iter::once(node ^ 1).chain(graph.neighbours(node / 2).map(move |unit| facing(node, unit)))
    }

    #[inline(always)]
    fn capacity(&self, from: u32, to: u32) -> i64 {
        if from ^ 1 == to { self.capacities[from as usize / 2] } else { UNLIMITED }
    }

    /// Whether more can go from one node to the next.
    #[inline(always)]
    fn has_room(&self, from: u32, to: u32) -> bool {
        if self.node(from).parent == to {
            self.node(from).room > 0
        } else if self.node(to).parent == from {
            self.node(to).room < self.capacity(from, to)
        } else if from ^ 1 == to {
            self.full[from as usize / 2] == is_exit(from) && self.capacity(from, to) > 0
        } else {
            is_exit(from)
        }
    }

    /// Raises every level as far as the rules allow, by a search back from the deficits. Returns the nodes in play.
    fn survey(&mut self, sinks: &[u32], meter: &Meter) -> Result<usize> {
        self.nodes.iter_mut().for_each(|node| node.level = if node.level == LOST { LOST } else { UNSEEN });
        (self.levels, self.highest, self.work) = (vec![Level::default()], 0, 0);
        let in_deficit = |&node: &u32| self.node(node).parent >= ROOT && self.node(node).room < 0;
        let (mut front, mut next): (Vec<u32>, _) =
            (sinks.iter().map(|unit| 2 * unit).filter(in_deficit).collect(), vec![]);
        front.iter().for_each(|&node| self.nodes[node as usize].level = 1);
        let mut alive = 0;
        while !front.is_empty() {
            let level = self.levels.len() as u32;
            self.levels.push(Level::default());
            while let Some(node) = front.pop() {
                let Node { room, parent, level: own } = *self.node(node);
                if own != level {
                    continue;
                }
                meter.count(&mut alive)?;
                self.levels[level as usize].nodes += 1;
                if parent < ROOT && self.node(parent).level > level {
                    self.nodes[parent as usize].level = level;
                    front.push(parent);
                } else if parent >= ROOT && room > 0 {
                    self.enqueue(node);
                }
                for other in Self::around(&self.graph, node) {
                    if self.node(other).level == UNSEEN && self.has_room(other, node) {
                        self.nodes[other as usize].level = level + 1;
                        next.push(other);
                    }
                }
            }
            std::mem::swap(&mut front, &mut next);
        }
        self.levels.push(Level::default());
        self.nodes.iter_mut().for_each(|node| node.level = if node.level == UNSEEN { LOST } else { node.level });
        Ok(alive)
    }

    #[inline(always)]
    fn enqueue(&mut self, root: u32) {
        let at = self.node(root).level as usize;
        let level = &mut self.levels[at];
        self.nodes[root as usize].parent = ROOT;
        match level.first {
            0 => level.first = root,
            _ => self.nodes[level.last as usize].parent = ROOT | root,
        }
        level.last = root;
        self.highest = self.highest.max(at);
    }

    /// The highest root with excess that may yet reach a deficit.
    #[inline(always)]
    fn next_root(&mut self) -> Option<u32> {
        while self.highest > 0 {
            let root = self.levels[self.highest].first;
            if root == 0 {
                self.highest -= 1;
                continue;
            }
            self.levels[self.highest].first = self.node(root).parent - ROOT;
            if self.highest == 1 || self.levels[self.highest - 1].nodes > 0 {
                return Some(root);
            }
            self.give_up(root);
        }
        None
    }

    /// Takes a tree out of play, as no way down leads across an empty level.
    fn give_up(&mut self, root: u32) {
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            let level = std::mem::replace(&mut self.nodes[node as usize].level, LOST);
            if level != LOST {
                self.levels[level as usize].nodes -= 1;
                pending.extend(Self::around(&self.graph, node).filter(|&other| self.node(other).parent == node));
            }
        }
    }

    /// Looks among the nodes at the root's level in its tree for an arc to the level below, and raises those that have none.
    #[inline(always)]
    fn advance(&mut self, root: u32) {
        let level = self.node(root).level;
        if self.levels.len() == level as usize + 1 {
            self.levels.push(Level::default());
        }
        let below = if level == 1 { UNSEEN } else { level - 1 };
        let mut node = root;
        loop {
            self.work += 1;
            let nodes = &self.nodes;
            let leads_on = |other: u32, has_room: bool| {
                let other = &nodes[other as usize];
                (other.level == below) & has_room | (other.level == level) & (other.parent == node)
            };
            let found = match leads_on(node ^ 1, self.full[node as usize / 2] == is_exit(node)) {
                true => Some(node ^ 1),
                false => (self.graph.find(node / 2, |unit| leads_on(facing(node, unit), is_exit(node))))
                    .map(|unit| facing(node, unit)),
            };
            match found {
                Some(other) if self.node(other).level == level => node = other,
                Some(other) => return self.merge(root, node, other),
                None => {
                    self.nodes[node as usize].level += 1;
                    self.levels[level as usize].nodes -= 1;
                    self.levels[level as usize + 1].nodes += 1;
                    if node == root {
                        return self.enqueue(root);
                    }
                    node = self.node(node).parent;
                }
            }
        }
    }

    /// Hangs the tree of `root` by its node `hook` from `lower`, and pushes its excess on to the root of that one.
    #[inline(always)]
    fn merge(&mut self, root: u32, hook: u32, lower: u32) {
        let mut excess = self.node(root).room;
        let (mut node, mut parent, mut room) = (hook, lower, self.capacity(hook, lower));
        loop {
            let old = *self.node(node);
            self.nodes[node as usize] = Node { room, parent, ..old };
            if node == root {
                break;
            }
            (node, parent, room) = (old.parent, node, self.capacity(node, old.parent) - old.room);
        }
        loop {
            let Node { room, parent, level } = *self.node(node);
            if parent >= ROOT {
                self.nodes[node as usize].room += excess;
                if room <= 0 && room + excess > 0 {
                    self.enqueue(node);
                }
                return;
            }
            self.work += 1;
            if excess <= room {
                self.nodes[node as usize].room -= excess;
            } else {
                if node ^ 1 == parent {
                    self.full[node as usize / 2] = !is_exit(node);
                }
                self.nodes[node as usize] = Node { room: excess - room, parent: ROOT, level };
                self.enqueue(node);
                excess = room;
                if excess == 0 {
                    return;
                }
            }
            node = parent;
        }
    }

    /// The units whose entrance, but not their exit, can still be reached from the sources or from excess.
    fn cut(mut self, sources: &[u32], meter: &Meter) -> Result<Vec<u32>> {
        const REACHED: u32 = UNSEEN;
        let mut front: std::collections::VecDeque<u32> = sources.iter().map(|unit| 2 * unit).collect();
        front.extend((0..).zip(&self.nodes).filter(|(_, node)| node.parent >= ROOT && node.room > 0).map(|(at, _)| at));
        front.iter().for_each(|&node| self.nodes[node as usize].level = REACHED);
        let (mut units, mut steps) = (Vec::new(), 0);
        while let Some(node) = front.pop_front() {
            meter.count(&mut steps)?;
            if !is_exit(node) && !self.has_room(node, node ^ 1) {
                units.push(node / 2);
                if self.capacities[node as usize / 2] == 0 {
                    continue;
                }
            }
            for other in Self::around(&self.graph, node) {
                if self.node(other).level != REACHED && self.has_room(node, other) {
                    self.nodes[other as usize].level = REACHED;
                    front.push_back(other);
                }
            }
        }
        units.retain(|unit| self.node(2 * unit + 1).level != REACHED);
        Ok(units)
    }
}
