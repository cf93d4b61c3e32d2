use super::Lab;
use crate::sandbox::{Design, Retrieval};

impl Lab {
    /// Goes on with another design. If only descriptors differ, all that does not rest on them is
    /// kept: they draw nothing from the streams, so they move no other number.
    pub fn revise(&mut self, design: Design) {
        let old = std::mem::replace(&mut self.design.descriptors, design.descriptors.clone());
        if self.design != design {
            *self = Self::new(design, self.isa, self.progress.clone());
            return;
        }
        let is_same = |descriptor: usize| old.get(descriptor) == design.descriptors.get(descriptor);
        let key_is_same =
            |retrieval: &Retrieval| retrieval.key.iter().all(|block| is_same(block.descriptor));
        let arm_is_same = |arm: usize| {
            design.arms[arm]
                .start
                .retrieval()
                .is_none_or(|(retrieval, _)| key_is_same(retrieval))
        };
        // Every field is named, so that a new cache cannot be forgotten here.
        let Self {
            design: _,
            isa: _,
            progress: _,
            terrains: _,
            repertoires: _,
            scrambles: _,
            replays: _,
            pools: _,
            descriptors,
            elite_tables,
            goal_tables,
            indexes,
            choices,
            fits,
        } = self;
        descriptors.retain(|&descriptor, _| is_same(descriptor));
        elite_tables.retain(|&(_, descriptor), _| is_same(descriptor));
        goal_tables.retain(|&(_, descriptor), _| is_same(descriptor));
        indexes.retain(|retrieval, _| key_is_same(retrieval));
        choices.retain(|cell, _| arm_is_same(cell.arm));
        fits.retain(|cell, _| arm_is_same(cell.arm));
    }
}
