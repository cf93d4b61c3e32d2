//! The lattice of cells, or a rewiring of it that keeps every degree.

use crate::sandbox::{CELLS, Rewire, SIDE, lcg::Lcg};

/// For each node, the nodes at one distance from it.
pub type Ring = Vec<Vec<u8>>;

pub struct Graph {
    edges: Vec<(usize, usize)>,
}

impl Graph {
    pub fn lattice() -> Self {
        let edges = (0..CELLS).flat_map(|node| {
            let right = (node % SIDE < SIDE - 1).then_some((node, node + 1));
            let down = (node + SIDE < CELLS).then_some((node, node + SIDE));
            right.into_iter().chain(down)
        });
        Self {
            edges: edges.collect(),
        }
    }

    /// Double-edge swaps. A refused attempt still takes its four draws.
    pub fn rewired(mut self, rewire: Rewire) -> Self {
        let mut joined = vec![[false; CELLS]; CELLS];
        let join = |joined: &mut [[bool; CELLS]], (a, b): (usize, usize), present| {
            (joined[a][b], joined[b][a]) = (present, present);
        };
        self.edges
            .iter()
            .for_each(|&edge| join(&mut joined, edge, true));
        let (mut lcg, count) = (Lcg(rewire.lcg), self.edges.len() as u64);
        for _ in 0..rewire.swaps_per_edge.saturating_mul(count) {
            let [i, j] = [(); 2].map(|()| (lcg.draw() % count) as usize);
            let [(a, b), (c, d)] = [i, j].map(|edge| {
                let (from, to) = self.edges[edge];
                if lcg.draw() % 2 == 1 {
                    (to, from)
                } else {
                    (from, to)
                }
            });
            if i == j || a == d || c == b || joined[a][d] || joined[c][b] {
                continue;
            }
            for (position, edge) in [(i, (a, d)), (j, (c, b))] {
                join(&mut joined, self.edges[position], false);
                join(&mut joined, edge, true);
                self.edges[position] = edge;
            }
        }
        self
    }

    /// A ring for each distance from 1 to `hops`.
    pub fn rings(&self, hops: usize) -> Vec<Ring> {
        let mut neighbours = vec![Vec::new(); CELLS];
        for &(a, b) in &self.edges {
            neighbours[a].push(b as u8);
            neighbours[b].push(a as u8);
        }
        let mut rings = vec![Ring::new(); hops];
        for node in 0..CELLS {
            let mut reached = [false; CELLS];
            reached[node] = true;
            let mut front = vec![node as u8];
            for ring in &mut rings {
                let next = front
                    .iter()
                    .flat_map(|&from| &neighbours[usize::from(from)])
                    .copied();
                front = next
                    .filter(|&to| !std::mem::replace(&mut reached[usize::from(to)], true))
                    .collect();
                ring.push(front.clone());
            }
        }
        rings
    }
}
