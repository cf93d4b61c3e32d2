use std::ops::Index;

use foldhash::HashMap;

use super::{Node, NodeId, Op};
use crate::data::{Domain, Kind};

/// Every expression of a gate as one graph, in which equal operations are one node.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(super) nodes: Vec<Node>,
    ids: HashMap<Op, NodeId>,
}

impl Program {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub(super) fn find(&self, op: &Op) -> Option<NodeId> {
        self.ids.get(op).copied()
    }

    pub(super) fn insert(&mut self, op: Op, kind: Kind, domain: Domain) -> NodeId {
        if let Some(known) = self.find(&op) {
            return known;
        }
        let (id, children) = (NodeId(self.nodes.len() as u32), op.children());
        let has_data =
            matches!(op, Op::Measure(_)) || children.iter().any(|&child| self[child].has_data);
        let depth = 1 + children
            .iter()
            .map(|&child| self[child].depth)
            .max()
            .unwrap_or(0);
        self.ids.insert(op.clone(), id);
        self.nodes.push(Node {
            op,
            kind,
            domain,
            has_data,
            name: None,
            depth,
        });
        id
    }

    /// The node under any selections.
    pub fn unselected(&self, mut node: NodeId) -> NodeId {
        while let Op::Select { of, .. } = self[node].op {
            node = of;
        }
        node
    }
}

impl Index<NodeId> for Program {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}
